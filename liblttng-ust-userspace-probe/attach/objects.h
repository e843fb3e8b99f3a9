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
	struct callers *callers;
	struct patch *patches; /* applied */
	struct patch *spares;  /* removed, and ready to be applied again */
	const struct point *init_point;
};

/* Catches up with the loader, and returns the first object. */
struct object *objects_refresh(void);

struct object *objects_first(void);

bool object_holds(const struct object *object, uintptr_t address);

/* Opens the object's file, if that is still what was loaded. Returns 0 or a negative errno. */
int object_open(const struct object *object, struct probe_binary **binary,
		struct probe_problem *problem) MUST_CHECK;

#endif
