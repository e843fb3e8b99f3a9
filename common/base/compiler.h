/* Shorthands for compiler features. */
#ifndef COMMON_BASE_COMPILER_H
#define COMMON_BASE_COMPILER_H

#include <stddef.h>

#define EXPORT __attribute__((visibility("default")))
#define MUST_CHECK __attribute__((warn_unused_result))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NOINLINE __attribute__((noinline))
#define likely(x) __builtin_expect(!!(x), 1)
#define unlikely(x) __builtin_expect(!!(x), 0)
#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))
/* A relaxed access to a word. GCC spends an instruction on the address of an atomic one on Arm. */
#define ONCE(word) (*(volatile __typeof__(word) *)&(word))
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

/* `step` is a power of two. */
static inline size_t round_up(size_t size, size_t step)
{
	return (size + step - 1) & ~(step - 1);
}

#endif
