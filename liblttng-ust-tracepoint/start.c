/* Starts the tracepoints of every module that came with the program. See lttng-ust-note.h. */
#include <stdlib.h>
#include <string.h>

#include <lttng/tp/lttng-ust-note.h>

#include "common/base/loaded.h"
#include "liblttng-ust-tracepoint/sites.h"

struct constructor {
	struct constructor *next;
	uint32_t type;
	const char *code;
};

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

static int visit(struct dl_phdr_info *object, size_t size __attribute__((unused)), void *list)
{
	for (struct note_walk note = {.object = object}; note_next(&note, LTTNG_UST__NOTE_OWNER);) {
		/* What dlopen() brings may not be relocated yet. It comes last. */
		if (!lttng_ust_home_of(note.content).permanent)
			return 1;
		if (note.size == sizeof(int32_t))
			add(list, note.type, note.content);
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
