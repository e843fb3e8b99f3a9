/* liblttng-ust-dl: events for dlopen(), dlmopen() and dlclose(). */
#include <errno.h>
#include <stdlib.h>

#include "liblttng-ust/preload/dl-search.h"
#include "liblttng-ust/preload/helper.h"
#include "liblttng-ust/events/statedump/libraries.h"

#define OPEN_FIELDS \
	FIELD_INTEGER("flags", int, LTTNG_UST_FLAG_SIGNED | LTTNG_UST_FLAG_HEX), \
		FIELD_STRING("path"), OBJECT_LAST_FIELDS

BUILTIN_EVENT(dlopen_event, "lttng_ust_dl:dlopen", OBJECT_FIRST_FIELDS, OPEN_FIELDS);
BUILTIN_EVENT(dlmopen_event, "lttng_ust_dl:dlmopen", OBJECT_FIRST_FIELDS,
	      FIELD_SIGNED("nsid", Lmid_t), OPEN_FIELDS);
BUILTIN_EVENT(build_id, "lttng_ust_dl:build_id", OBJECT_BUILD_ID_FIELDS);
BUILTIN_EVENT(debug_link, "lttng_ust_dl:debug_link", OBJECT_DEBUG_LINK_FIELDS);
BUILTIN_EVENT(dlclose_event, "lttng_ust_dl:dlclose", FIELD_ADDRESS("baddr"));

static const struct object_events dlopen_events = {&dlopen_event, false, &build_id, &debug_link};
static const struct object_events dlmopen_events = {&dlmopen_event, false, &build_id, &debug_link};

/* NULL for the program itself. dl_iterate_phdr() would miss other namespaces. */
static struct object *object_of(void *handle)
{
	const ElfW(Ehdr) * header;
	struct link_map *map;
	Dl_info place;

	if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, &map) != 0 || !map->l_name[0] ||
	    !dladdr(map->l_ld, &place))
		return NULL;
	header = place.dli_fbase;
	if (memcmp(header->e_ident, ELFMAG, SELFMAG) != 0)
		return NULL;
	return object_create(&(struct dl_phdr_info){
		.dlpi_addr = map->l_addr,
		.dlpi_name = map->l_name,
		.dlpi_phdr = (const void *)((const char *)header + header->e_phoff),
		.dlpi_phnum = header->e_phnum,
	});
}

static void *opened(void *handle, const struct object_events *events, const void *own,
		    size_t own_size, void *caller)
{
	int saved_errno = errno;
	struct object *object = object_events_enabled(events) ? object_of(handle) : NULL;

	if (object)
		object_announce(object, events, own, own_size, caller);
	free(object);
	lttng_ust_dl_update(caller);
	errno = saved_errno;
	return handle;
}

EXPORT void *dlopen(const char *name, int flags)
{
	char path[PATH_MAX];
	void *handle = NEXT(dlopen)(dl_search(name, BUILTIN_CALLER, path), flags);

	return opened(handle, &dlopen_events, &flags, sizeof(flags), BUILTIN_CALLER);
}

EXPORT void *dlmopen(Lmid_t namespace, const char *name, int flags)
{
	const struct __attribute__((packed)) {
		Lmid_t namespace;
		int flags;
	} own = {namespace, flags};
	char path[PATH_MAX];
	void *handle = NEXT(dlmopen)(namespace, dl_search(name, BUILTIN_CALLER, path), flags);

	return opened(handle, &dlmopen_events, &own, sizeof(own), BUILTIN_CALLER);
}

EXPORT int dlclose(void *handle)
{
	struct object *object = lttng_ust_event_enabled(&dlclose_event) ? object_of(handle) : NULL;
	int result;

	if (object)
		builtin_emit(&dlclose_event, BUILTIN_CALLER, &object->base, sizeof(object->base));
	free(object);
	result = NEXT(dlclose)(handle);
	lttng_ust_dl_update(BUILTIN_CALLER);
	return result;
}

__attribute__((constructor)) static void init(void)
{
	BUILTIN_REGISTER(&dlopen_event, &dlmopen_event, &build_id, &debug_link, &dlclose_event);
}
