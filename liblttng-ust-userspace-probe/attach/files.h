/* The file that an object was loaded from. An upgrade may have replaced or deleted it since. */
#ifndef PROBE_ATTACH_FILES_H
#define PROBE_ATTACH_FILES_H

#include "liblttng-ust-userspace-probe/attach/objects.h"

/* An absolute path, to be freed. NULL when memory ran out. */
char *files_path_of(const struct dl_phdr_info *object);

/*
 * Returns a descriptor, or a negative errno. If the file is out of reach, one is rebuilt from
 * memory, and then holds the code only if that is asked for.
 */
int files_open(struct object *object, bool needs_code) MUST_CHECK;

/* The same, read. Returns 0 or a negative errno. */
int files_read(struct object *object, struct probe_binary **binary,
	       struct probe_problem *problem) MUST_CHECK;

#endif
