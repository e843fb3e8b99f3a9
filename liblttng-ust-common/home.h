/* Which loaded object an address lies in, and so how long it stays mapped. */
#ifndef LIBLTTNG_UST_COMMON_HOME_H
#define LIBLTTNG_UST_COMMON_HOME_H

#include <stdbool.h>
#include <stdint.h>

#include "common/base/compiler.h"

struct home {
	uintptr_t object; /* the same for two addresses in one object; 0 outside any */
	bool permanent;   /* known never to be unmapped */
};

/* Takes the dynamic loader's lock. */
EXPORT struct home lttng_ust_home_of(const void *address);

static inline bool home_outlives(struct home home, struct home other)
{
	return home.permanent || (home.object && home.object == other.object);
}

#endif
