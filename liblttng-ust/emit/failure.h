/* Giving an event up, so that its commit counts it as lost for the true reason. */
#ifndef LIBLTTNG_UST_EMIT_FAILURE_H
#define LIBLTTNG_UST_EMIT_FAILURE_H

#include <lttng/ust-stage.h>

#include "common/ring/layout.h"

/* In a stage's `flags`, beside LTTNG_UST_STAGE_HAS_HIDDEN. The reason lies above them. */
enum stage_flag {
	STAGE_SPILLED = 1,
	STAGE_FAILED = 4, /* the stage's room only soaks up stores */
	/* See calls.h. Set for a return whose entry was dropped. An entry that is kept clears it.
	 */
	STAGE_CALL_DROPPED = 8,
};

#define STAGE_REASON_SHIFT 8

/* The first reason stays. */
static inline void stage_fail(struct lttng_ust_stage *stage, enum ring_loss reason)
{
	if (!(stage->flags & STAGE_FAILED))
		stage->flags |= STAGE_FAILED | (uintptr_t)reason << STAGE_REASON_SHIFT;
}

static inline enum ring_loss stage_failure(const struct lttng_ust_stage *stage)
{
	return (enum ring_loss)(stage->flags >> STAGE_REASON_SHIFT);
}

/* For an event of which nothing is staged. The caller lends the stage, to spare the stack. */
static inline void event_count_lost(const struct lttng_ust_event *event, enum ring_loss reason,
				    struct lttng_ust_stage *stage)
{
	unsigned char *cursor = lttng_ust_stage_begin(stage, 0);

	stage_fail(stage, reason);
	lttng_ust_stage_commit(stage, cursor, event, NULL);
}

#endif
