/* The tracer's own view of a stage. */
#ifndef LIBLTTNG_UST_EMIT_STAGE_H
#define LIBLTTNG_UST_EMIT_STAGE_H

#include <lttng/ust-stage.h>

#include "common/base/compiler.h"
#include "liblttng-ust/emit/failure.h"
#include "liblttng-ust/emit/spill.h"

#define STAGE_MAX_PAYLOAD ((size_t)1 << 30)

void stage_init(void);

static inline unsigned char *stage_start(struct lttng_ust_stage *stage)
{
	return (stage->flags & STAGE_SPILLED ? stage->spill->room : stage->room) +
	       LTTNG_UST_STAGE_HEADROOM;
}

static ALWAYS_INLINE unsigned char *stage_limit(struct lttng_ust_stage *stage)
{
	if (unlikely(stage->flags & STAGE_SPILLED))
		return stage->spill->limit; /* NOLINT(clang-analyzer-core.*): set with the flag */
	return stage->room + LTTNG_UST_STAGE_HEADROOM + LTTNG_UST_STAGE_BYTES;
}

static inline void stage_end(struct lttng_ust_stage *stage)
{
	if (stage->flags & STAGE_SPILLED)
		spill_release(stage->spill);
	stage->flags &= ~(uintptr_t)STAGE_SPILLED;
}

#endif
