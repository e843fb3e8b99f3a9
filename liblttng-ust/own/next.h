/* Reaching the C library from a wrapper of ours. */
#ifndef LIBLTTNG_UST_OWN_NEXT_H
#define LIBLTTNG_UST_OWN_NEXT_H

#include <dlfcn.h>

#include "common/base/compiler.h"

/* Where libc comes first nothing follows us, yet dlsym() on our handle still finds a wrapper. */
static inline void *next_definition(const char *name)
{
	void *next = dlsym(RTLD_NEXT, name);

	return next ? next : dlsym(RTLD_DEFAULT, name);
}

/* The definition that ours hides, found once. Wrappers can run before any constructor. */
#define NEXT(function) \
	({ \
		static __typeof__(function) *next; \
		if (unlikely(!__atomic_load_n(&next, __ATOMIC_RELAXED))) \
			__atomic_store_n(&next, (__typeof__(next))next_definition(#function), \
					 __ATOMIC_RELAXED); \
		next; \
	})

#endif
