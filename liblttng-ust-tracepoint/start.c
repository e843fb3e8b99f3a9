/* Starts the tracepoints of every module that came with the program. See lttng-ust-note.h. */
#include <link.h>
#include <stdlib.h>
#include <string.h>

#include <lttng/tp/lttng-ust-note.h>

#include "liblttng-ust-tracepoint/sites.h"

struct constructor {
	struct constructor *next;
	uint32_t type;
	const char *code;
};

static size_t round_up(size_t size, size_t alignment)
{
	return (size + alignment - 1) & ~(alignment - 1);
}

/* Without memory a constructor is left to the loader, which calls it a little later. */
static void add(struct constructor **list, uint32_t type, const char *description)
{
	struct constructor *constructor = malloc(sizeof(*constructor));
	int32_t offset;

	if (!constructor)
		return;
	memcpy(&offset, description, sizeof(offset));
	*constructor = (struct constructor){*list, type, description + offset};
	*list = constructor;
}

static void read_notes(struct constructor **list, const char *notes, size_t size, size_t alignment)
{
	while (size >= sizeof(ElfW(Nhdr))) {
		const ElfW(Nhdr) *note = (const void *)notes;
		size_t description_off = round_up(sizeof(*note) + note->n_namesz, alignment);
		size_t next_off = round_up(description_off + note->n_descsz, alignment);

		if (next_off > size)
			return;
		if (note->n_namesz == sizeof(LTTNG_UST__NOTE_OWNER) &&
		    note->n_descsz == sizeof(int32_t) &&
		    !memcmp(note + 1, LTTNG_UST__NOTE_OWNER, note->n_namesz))
			add(list, note->n_type, notes + description_off);
		notes += next_off;
		size -= next_off;
	}
}

static bool is_mapped(const struct dl_phdr_info *object, const ElfW(Phdr) * notes)
{
	for (int i = 0; i < object->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &object->dlpi_phdr[i];

		if (segment->p_type == PT_LOAD && notes->p_vaddr >= segment->p_vaddr &&
		    notes->p_vaddr + notes->p_memsz <= segment->p_vaddr + segment->p_memsz)
			return true;
	}
	return false;
}

static int visit(struct dl_phdr_info *object, size_t size __attribute__((unused)), void *list)
{
	for (int i = 0; i < object->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
		const char *notes = (const char *)(object->dlpi_addr + segment->p_vaddr);

		if (segment->p_type != PT_NOTE || !is_mapped(object, segment))
			continue;
		/* What dlopen() brings may not be relocated yet. It comes last. */
		if (!lttng_ust_home_of(notes).permanent)
			return 1;
		read_notes(list, notes, segment->p_memsz, segment->p_align == 8 ? 8 : 4);
	}
	return 0;
}

static void run(const struct constructor *list, uint32_t type)
{
	for (; list; list = list->next) {
		if (list->type == type)
			((void (*)(void))list->code)();
	}
}

static __thread bool starting;
static void (*deferred)(void);

bool lttng_ust_sites_defer(void (*finish)(void))
{
	if (starting)
		deferred = finish;
	return starting;
}

/* Modules find it with dlsym(). */
EXPORT void lttng_ust_tracepoint_start_modules(void);

void lttng_ust_tracepoint_start_modules(void)
{
	static bool started;
	struct constructor *list = NULL;

	if (__atomic_exchange_n(&started, true, __ATOMIC_RELAXED))
		return;
	/* Constructors call dlopen(), so they must run outside the loader's lock. */
	dl_iterate_phdr(visit, &list);
	starting = true;
	run(list, LTTNG_UST__NOTE_PREPARE);
	run(list, LTTNG_UST__NOTE_START);
	starting = false;
	if (deferred)
		deferred();
	while (list) {
		struct constructor *next = list->next;

		free(list);
		list = next;
	}
}
