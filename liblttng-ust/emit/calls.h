/*
 * Filtering a probed call as a whole. When a recorder's filter reads the arguments of an entry, it
 * cannot be applied to the return. The return is then recorded if the entry was.
 */
#ifndef LIBLTTNG_UST_EMIT_CALLS_H
#define LIBLTTNG_UST_EMIT_CALLS_H

#include <sys/types.h>

#include <lttng/ust-event.h>

#include "common/base/compiler.h"

/* In an event's `state`, beside enum lttng_ust_event_state. */
enum call_state {
	CALL_IS_FILTERED = 4,      /* by some target of this entry or return */
	CALL_IS_ONLY_FILTERED = 8, /* by all of them */
};

/* What lttng_ust_stage_try_commit() returns. */
enum stage_try {
	STAGE_TRY_FAILED,
	STAGE_TRY_RECORDED,
	STAGE_TRY_REJECTED,
};

/*
 * A shorter lttng_ust_stage_try_commit(), for an enabled event of one or two scalars. `last` is its
 * last 8 bytes or, if it has fewer, the same as `first`.
 */
EXPORT enum stage_try lttng_ust_private_try_pair(const struct lttng_ust_event *event,
						 uint64_t first, uint64_t last);

/* gettid(), without the system call. */
EXPORT pid_t lttng_ust_private_thread_id(void);

#endif
