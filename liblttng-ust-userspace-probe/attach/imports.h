/*
 * Following a tail call into another object. The loader may not have bound the name yet, and asking
 * it would take its lock, so the name is looked up here.
 */
#ifndef PROBE_ATTACH_IMPORTS_H
#define PROBE_ATTACH_IMPORTS_H

#include "liblttng-ust-userspace-probe/attach/objects.h"

/* Holds the files that it had to open. NULL when memory ran out. */
struct import_judge *imports_create(const struct object *object, struct arch_code *code);
void imports_destroy(struct import_judge *judge);

#endif
