/* Starts the tracepoints of every module that came with the program. See lttng-ust-note.h. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include <lttng/tp/lttng-ust-note.h>

#include "common/base/loaded.h"
#include "liblttng-ust-tracepoint/sites.h"

struct constructor {
	struct constructor *next;
	uint32_t type;
	uintptr_t code;
};

/* An object's notes, and the constructors that the loader will call. */
struct module {
	const struct dl_phdr_info *object;
	const uintptr_t *constructors;
	size_t count;
};

/* Moves to the next note that names a constructor, and returns where it points, or 0. */
static uintptr_t next_target(struct note_walk *note)
{
	int32_t offset;

	while (note_next(note, LTTNG_UST__NOTE_OWNER)) {
		if (note->size == sizeof(offset) && (note->type == LTTNG_UST__NOTE_PREPARE ||
						     note->type == LTTNG_UST__NOTE_START)) {
			memcpy(&offset, note->content, sizeof(offset));
			return (uintptr_t)note->content + offset;
		}
	}
	return 0;
}

/* Whether every note names a constructor, if the notes have moved by `shift` since linking. */
static bool fits(const struct module *module, uintptr_t shift)
{
	struct note_walk note = {.object = module->object};

	for (uintptr_t target; (target = next_target(&note));) {
		size_t idx = 0;

		while (idx < module->count && module->constructors[idx] != target - shift)
			idx++;
		if (idx == module->count)
			return false;
	}
	return true;
}

/*
 * Tools such as patchelf move notes, all together, and leave their offsets as they were. The true
 * shift is among those that fit, so it is known if only one does.
 */
static bool find_shift(const struct module *module, uintptr_t first_target, uintptr_t *shift)
{
	*shift = 0;
	if (fits(module, 0))
		return true;
	for (size_t i = 0; i < module->count; i++) {
		const uintptr_t guess = first_target - module->constructors[i];

		if (guess == *shift || !fits(module, guess))
			continue;
		if (*shift)
			return false;
		*shift = guess;
	}
	return *shift != 0;
}

/* A constructor that is not added is left to the loader, which calls it a little later. */
static void add(struct constructor **list, uint32_t type, uintptr_t code)
{
	struct constructor *constructor = malloc(sizeof(*constructor));

	if (!constructor)
		return;
	*constructor = (struct constructor){*list, type, code};
	*list = constructor;
}

static int visit(struct dl_phdr_info *object, size_t size __attribute__((unused)), void *list)
{
	struct note_walk note = {.object = object};
	uintptr_t target = next_target(&note), shift;
	struct module module;

	if (!target)
		return 0;
	/* What dlopen() brings may not be relocated yet. It comes last. */
	if (!lttng_ust_home_of(note.content).permanent)
		return 1;
	module = (struct module){object, loaded_table(object, DT_INIT_ARRAY),
				 loaded_dynamic(object, DT_INIT_ARRAYSZ) / sizeof(uintptr_t)};
	if (!module.constructors || !find_shift(&module, target, &shift))
		return 0;
	for (; target; target = next_target(&note))
		add(list, note.type, target - shift);
	return 0;
}

static void run(const struct constructor *list, uint32_t type)
{
	for (; list; list = list->next) {
		if (list->type == type)
			((void (*)(void))list->code)();
	}
}

static pthread_t starter; /* or 0 */
static void (*deferred)(void);

bool lttng_ust_sites_defer(void (*finish)(void))
{
	const bool is_starting =
		pthread_equal(__atomic_load_n(&starter, __ATOMIC_RELAXED), pthread_self());

	if (is_starting)
		deferred = finish;
	return is_starting;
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
	__atomic_store_n(&starter, pthread_self(), __ATOMIC_RELAXED);
	run(list, LTTNG_UST__NOTE_PREPARE);
	run(list, LTTNG_UST__NOTE_START);
	__atomic_store_n(&starter, 0, __ATOMIC_RELAXED);
	if (deferred)
		deferred();
	while (list) {
		struct constructor *next = list->next;

		free(list);
		list = next;
	}
}
