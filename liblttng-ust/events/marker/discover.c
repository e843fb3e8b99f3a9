/* Finding the markers of modules that do not depend on the tracer. See lttng/marker/module.h. */
#include <dlfcn.h>

#include <lttng/tp/lttng-ust-note.h>
#include <lttng/ust-marker-site.h>

#include "common/base/loaded.h"
#include "liblttng-ust-common/home.h"
#include "liblttng-ust/events/marker/module.h"

/* The last of a module's words for the tracer links those that wait to be loaded. */
#define NEXT_WAITING(markers) ((markers)->provider[ARRAY_SIZE((markers)->provider) - 1])

/* False unless the address holds a module that the loader has relocated. */
static bool try_address(const struct dl_phdr_info *object, uintptr_t address, void **waiting)
{
	struct lttng_ust__markers *markers = (struct lttng_ust__markers *)address;

	if (address % _Alignof(struct lttng_ust__markers) ||
	    !loaded_holds(object, address, sizeof(*markers), PF_R | PF_W) ||
	    markers->magic != LTTNG_UST__MARKERS_MAGIC || markers->self != markers)
		return false;
	if (markers_offer(markers)) {
		NEXT_WAITING(markers) = *waiting;
		*waiting = markers;
	}
	return true;
}

static void search_data(const struct dl_phdr_info *object, void **waiting)
{
	for (size_t i = 0; i < object->dlpi_phnum; i++) {
		const Elf64_Phdr *segment = &object->dlpi_phdr[i];
		const uintptr_t start = object->dlpi_addr + segment->p_vaddr;

		if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_W))
			continue;
		for (uintptr_t at = round_up(start, sizeof(long));
		     at + sizeof(long) <= start + segment->p_filesz; at += sizeof(long)) {
			if (*(const unsigned long *)at == LTTNG_UST__MARKERS_MAGIC)
				try_address(object, at, waiting);
		}
	}
}

/* A note that patchelf has moved points astray, but still says that the data is worth a search. */
static int visit(struct dl_phdr_info *object, size_t size __attribute__((unused)), void *waiting)
{
	struct note_walk walk = {.object = object};
	int32_t offset;

	while (note_next(&walk, LTTNG_UST__NOTE_OWNER)) {
		if (walk.type != LTTNG_UST__MARKERS_NOTE_TYPE || walk.size != sizeof(offset))
			continue;
		memcpy(&offset, walk.content, sizeof(offset));
		if (!try_address(object, (uintptr_t)walk.content + offset, waiting)) {
			search_data(object, waiting);
			break;
		}
	}
	return 0;
}

/* A tracer that came with a plugin is in that plugin's scope alone. */
static void join_global_scope(void)
{
	Dl_info self;

	if (!lttng_ust_home_of(visit).permanent && dladdr(visit, &self) &&
	    !dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL))
		dlerror();
}

void markers_discover(void)
{
	void *waiting = NULL;

	join_global_scope();
	/* Registering may wait for another thread, so it comes after the loader's list is free. */
	dl_iterate_phdr(visit, &waiting);
	for (struct lttng_ust__markers *markers = waiting; markers; markers = NEXT_WAITING(markers))
		lttng_ust_markers_load(markers);
}
