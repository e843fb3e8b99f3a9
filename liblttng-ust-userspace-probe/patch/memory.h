/* Executable memory: the program's and our own. The caller serializes these functions. */
#ifndef PROBE_PATCH_MEMORY_H
#define PROBE_PATCH_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/base/compiler.h"

/* Forgets the permissions that were read, since the program may change them. */
void memory_forget_permissions(void);

/* Leaves the pages' permissions as they were. Returns 0 or a negative errno. */
int memory_write_code(uintptr_t address, const uint8_t *bytes, size_t size,
		      bool is_quiet) MUST_CHECK;

/* An error of these functions, for the user. */
const char *memory_explain(int error);

/* Room for code within 1 GiB of `near`, or 0. */
uintptr_t memory_allocate_near(uintptr_t near, size_t size);

/* Room for code that starts at one of the `choices` addresses from `first` on, or 0. */
uintptr_t memory_allocate_at(uintptr_t first, size_t choices, size_t size);

#endif
