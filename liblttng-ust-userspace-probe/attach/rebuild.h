/* Makes an ELF file of what the loader has mapped: all but the local symbols and the SDT notes. */
#ifndef PROBE_ATTACH_REBUILD_H
#define PROBE_ATTACH_REBUILD_H

#include "liblttng-ust-userspace-probe/attach/objects.h"

/* Returns a descriptor, or a negative errno. Without the code, it serves only to look names up. */
int rebuild_file(const struct object *object, bool needs_code) MUST_CHECK;

#endif
