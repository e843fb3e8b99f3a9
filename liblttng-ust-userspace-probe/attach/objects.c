/* Keeps the list of loaded objects. */
#include "liblttng-ust-userspace-probe/attach/objects.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "common/base/loaded.h"
#include "liblttng-ust-userspace-probe/hit/hit.h"
#include "liblttng-ust-userspace-probe/patch/image.h"

static struct object *loaded;

/* A library that comes back at the same address gets its trampolines and return slots back. */
static struct object *unloaded;

bool object_holds(const struct object *object, uintptr_t address)
{
	const struct dl_phdr_info info = {.dlpi_addr = object->bias,
					  .dlpi_phdr = object->segments,
					  .dlpi_phnum = object->segment_count};

	return loaded_holds(&info, address, 1, 0);
}

/* The program may change its folder later. When the loader itself was run, /proc names that. */
static char *path_of(const char *name)
{
	char *folder, *path = NULL;

	if (!*name) {
		path = getauxval(AT_BASE) ? realpath("/proc/self/exe", NULL) : NULL;
		return path ? path : realpath(program_invocation_name, NULL);
	}
	if (*name == '/')
		return strdup(name);
	folder = getcwd(NULL, 0);
	if (folder && asprintf(&path, "%s/%s", folder, name) < 0)
		path = NULL;
	free(folder);
	return path;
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
	char *path = path_of(info->dlpi_name);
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

static int visit(struct dl_phdr_info *info, size_t size __attribute__((unused)),
		 void *unused __attribute__((unused)))
{
	struct object **link = &loaded;

	/* The vDSO has a name but no file. */
	if (*info->dlpi_name && !strchr(info->dlpi_name, '/'))
		return 0;
	while (*link && ((*link)->bias != info->dlpi_addr || (*link)->segments != info->dlpi_phdr))
		link = &(*link)->next;
	if (!*link)
		*link = create(info);
	if (*link)
		(*link)->is_seen = true;
	return 0;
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
	dl_iterate_phdr(visit, NULL);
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

/* The notes hold the build ID. */
static bool is_loaded_from(const struct object *object, const struct image *image)
{
	if (image->segment_count != object->segment_count ||
	    memcmp(image->segments, object->segments, object->segment_count * sizeof(Elf64_Phdr)) !=
		    0)
		return false;
	for (size_t i = 0; i < object->segment_count; i++) {
		const Elf64_Phdr *segment = &object->segments[i];
		size_t size;
		const uint8_t *notes = image_at(image, segment->p_vaddr, &size);

		if (segment->p_type == PT_NOTE && notes && size >= segment->p_filesz &&
		    memcmp(notes, (const void *)(object->bias + segment->p_vaddr),
			   segment->p_filesz) != 0)
			return false;
	}
	return true;
}

int object_open(const struct object *object, struct probe_binary **binary,
		struct probe_problem *problem)
{
	int error = probe_binary_open(object->path, binary, problem);
	struct image image;

	if (error)
		return error;
	image_init(&image, *binary);
	if (is_loaded_from(object, &image))
		return 0;
	probe_binary_close(*binary);
	*binary = NULL;
	return probe_fail(problem, -ESTALE, "%s was replaced after it was loaded", object->path);
}
