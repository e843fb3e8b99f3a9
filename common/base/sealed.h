/* Shared memory whose size no peer can change. */
#ifndef COMMON_BASE_SEALED_H
#define COMMON_BASE_SEALED_H

#include <stdint.h>

#include "common/base/compiler.h"

/* Returns an empty file that can be sealed, or a negative errno. */
int sealed_file_create(const char *name) MUST_CHECK;

/* Sizes a file, and seals its size if it can be. Never raises SIGXFSZ. */
int sealed_file_resize(int fd, uint64_t size) MUST_CHECK;

#endif
