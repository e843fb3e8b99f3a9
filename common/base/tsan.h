/*
 * In a program built with ThreadSanitizer, it sees our calls to libc and the probes' accesses,
 * but not the atomics that order them. These tell it.
 */
#ifndef COMMON_BASE_TSAN_H
#define COMMON_BASE_TSAN_H

#include "common/base/compiler.h"

extern void __tsan_acquire(const void *address) __attribute__((weak));
extern void __tsan_release(const void *address) __attribute__((weak));

static ALWAYS_INLINE void tsan_acquire(const void *address)
{
	if (unlikely(__tsan_acquire))
		__tsan_acquire(address);
}

static ALWAYS_INLINE void tsan_release(const void *address)
{
	if (unlikely(__tsan_release))
		__tsan_release(address);
}

#endif
