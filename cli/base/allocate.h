/* Allocating, in a program that simply ends when it cannot. */
#ifndef CLI_BASE_ALLOCATE_H
#define CLI_BASE_ALLOCATE_H

#include <stdlib.h>

#include "common/base/array.h"
#include "common/base/compiler.h"

/* The status that it then ends with. A command may set another. */
extern int out_of_memory_status;

_Noreturn void out_of_memory(void);

/* Returns what an allocation returned, or ends the program if that is NULL. */
void *must(void *allocated) __attribute__((returns_nonnull));

/* The result is for free(). */
char *format(const char *pattern, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* Appends to an array whose capacity follows from its count. */
#define APPEND(array, count, ...) \
	do { \
		if (!ARRAY_GROW(array, count)) \
			out_of_memory(); \
		(array)[count] = (__VA_ARGS__); \
		(count)++; \
	} while (0)

#endif
