/* The objects that the dynamic loader has mapped. The caller serializes these functions. */
#ifndef PROBE_ATTACH_OBJECTS_H
#define PROBE_ATTACH_OBJECTS_H

#include <link.h>
#include <sys/stat.h>

#include "liblttng-ust-userspace-probe/hit/callers.h"
#include "liblttng-ust-userspace-probe/patch/patch.h"

struct object {
	struct object *next;
	char *path;
	struct stat file;
	uintptr_t bias;
	const Elf64_Phdr *segments;
	size_t segment_count;
	uintptr_t tls_offset; /* of the main program: its block, from the thread pointer */
	bool is_main;
	bool is_new; /* for the caller to clear */
	bool is_seen;
	bool is_rebuilt; /* its file was last made from memory */
	struct callers *callers;
	struct patch *patches; /* applied */
	struct patch *spares;  /* removed, and ready to be applied again */
	const struct point *init_point;
};

/* Catches up with the loader, and returns the first object. */
struct object *objects_refresh(void);

struct object *objects_first(void);

static inline struct dl_phdr_info object_info(const struct object *object)
{
	return (struct dl_phdr_info){.dlpi_addr = object->bias,
				     .dlpi_name = object->is_main ? "" : object->path,
				     .dlpi_phdr = object->segments,
				     .dlpi_phnum = object->segment_count};
}

bool object_holds(const struct object *object, uintptr_t address);

#endif
