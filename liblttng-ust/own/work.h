/* Telling the tracer's own calls from the program's. */
#ifndef LIBLTTNG_UST_OWN_WORK_H
#define LIBLTTNG_UST_OWN_WORK_H

#include <stdbool.h>

#include "liblttng-ust-common/locals.h"

/* Returns the earlier setting. */
static inline bool own_work_set(bool is_own)
{
	const bool was_own = lttng_ust_private_is_own_work;

	lttng_ust_private_is_own_work = is_own;
	return was_own;
}

static inline void own_work_end(const bool *was_own)
{
	own_work_set(*was_own);
}

/* Sets it until the block ends. */
#define OWN_WORK \
	const bool was_own __attribute__((cleanup(own_work_end), unused)) = own_work_set(true)

#endif
