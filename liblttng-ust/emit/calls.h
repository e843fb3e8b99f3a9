/*
 * Filtering a probed call as a whole. When a recorder's filter reads the arguments of an entry, it
 * cannot be applied to the return. The return is then recorded if the entry was.
 */
#ifndef LIBLTTNG_UST_EMIT_CALLS_H
#define LIBLTTNG_UST_EMIT_CALLS_H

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

#endif
