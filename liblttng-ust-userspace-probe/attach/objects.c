/* Keeps the list of loaded objects. */
#include "liblttng-ust-userspace-probe/attach/objects.h"

#include <stdlib.h>

#include "common/base/loaded.h"
#include "liblttng-ust-userspace-probe/attach/files.h"
#include "liblttng-ust-userspace-probe/attach/loader.h"
#include "liblttng-ust-userspace-probe/hit/hit.h"

static struct object *loaded;

/* A library that comes back at the same address gets its trampolines and return slots back. */
static struct object *unloaded;

bool object_holds(const struct object *object, uintptr_t address)
{
	const struct dl_phdr_info info = object_info(object);

	return loaded_holds(&info, address, 1, 0);
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino &&
	       a->st_ctim.tv_sec == b->st_ctim.tv_sec && a->st_ctim.tv_nsec == b->st_ctim.tv_nsec;
}

static void inherit_spares(struct object *object)
{
	for (struct object **link = &unloaded; *link; link = &(*link)->next) {
		struct object *earlier = *link;

		if (earlier->bias == object->bias && is_same_file(&earlier->file, &object->file)) {
			object->spares = earlier->spares;
			*link = earlier->next;
			free(earlier);
			return;
		}
	}
}

static struct object *create(const struct dl_phdr_info *info)
{
	struct object *object = malloc(sizeof(*object));
	char *path = files_path_of(info);
	struct callers *callers =
		object && path ? callers_add(info->dlpi_addr, info->dlpi_phdr, info->dlpi_phnum)
			       : NULL;

	if (!callers) {
		free(object);
		free(path);
		return NULL;
	}
	*object = (struct object){
		.path = path,
		.bias = info->dlpi_addr,
		.segments = info->dlpi_phdr,
		.segment_count = info->dlpi_phnum,
		.tls_offset =
			(uintptr_t)info->dlpi_tls_data - (uintptr_t)__builtin_thread_pointer(),
		.is_main = !*info->dlpi_name,
		.is_new = true,
		.callers = callers,
	};
	if (!stat(path, &object->file))
		inherit_spares(object);
	return object;
}

static void visit(const struct dl_phdr_info *info)
{
	struct object **link = &loaded;

	while (*link && ((*link)->bias != info->dlpi_addr || (*link)->segments != info->dlpi_phdr))
		link = &(*link)->next;
	if (!*link)
		*link = create(info);
	if (*link)
		(*link)->is_seen = true;
}

static void silence(struct hook *hook)
{
	for (; hook; hook = hook->next) {
		__atomic_store_n(&hook->is_active, false, __ATOMIC_RELAXED);
		hook->owner = NULL;
	}
}

static void retire(struct object *object)
{
	while (object->patches) {
		struct patch *patch = object->patches;

		object->patches = patch->next;
		patch->next = object->spares;
		object->spares = patch;
	}
	for (struct patch *patch = object->spares; patch; patch = patch->next) {
		patch_forget(patch);
		for (unsigned i = 0; i < patch->point_count; i++) {
			silence(patch->points[i].hooks[HOOK_ON_ARRIVAL]);
			silence(patch->points[i].hooks[HOOK_ON_RETURN]);
		}
	}
	callers_remove(object->callers);
	free(object->path);
	if (!object->spares) {
		free(object);
		return;
	}
	object->path = NULL;
	object->next = unloaded;
	unloaded = object;
}

struct object *objects_refresh(void)
{
	for (struct object *object = loaded; object; object = object->next)
		object->is_seen = false;
	loader_visit(visit);
	for (struct object **link = &loaded, *object; (object = *link);) {
		if (object->is_seen) {
			link = &object->next;
		} else {
			*link = object->next;
			retire(object);
		}
	}
	return loaded;
}

struct object *objects_first(void)
{
	return loaded;
}
