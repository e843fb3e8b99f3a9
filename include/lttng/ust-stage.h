/*
 * Laying out a payload before it is committed. The tracepoint macros compile to these calls.
 *
 * Contract: exported symbols, and layouts compiled into applications. They never change.
 *
 * The writer keeps a cursor and stores scalars through it. A new stage has room for
 * LTTNG_UST_STAGE_BYTES. Each call below takes the cursor and returns one, perhaps in other
 * memory, with room for LTTNG_UST_STAGE_SLACK more. None fails: a payload that cannot be held
 * is counted as lost at the commit. All are async-signal-safe and keep errno.
 */
#ifndef LTTNG_UST_STAGE_H
#define LTTNG_UST_STAGE_H

#include <lttng/ust-event.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LTTNG_UST_STAGE_HEADROOM 64
#define LTTNG_UST_STAGE_BYTES 384
#define LTTNG_UST_STAGE_SLACK 64
#define LTTNG_UST_STAGE_TAILROOM 32

/* Hidden fields are in the payload, in their places. Without it they are left out. */
#define LTTNG_UST_STAGE_HAS_HIDDEN 2

struct lttng_ust_spill;

struct lttng_ust_stage {
	uintptr_t flags;               /* the other bits are the tracer's */
	struct lttng_ust_spill *spill; /* the tracer's; needs no initial value */
	unsigned char
		room[LTTNG_UST_STAGE_HEADROOM + LTTNG_UST_STAGE_BYTES + LTTNG_UST_STAGE_TAILROOM];
};

/* `flags` is 0 or, for an event that has hidden fields, lttng_ust_stage_flags(event). */
static __inline__ __attribute__((__always_inline__, __no_instrument_function__)) unsigned char *
lttng_ust_stage_begin(struct lttng_ust_stage *stage, uintptr_t flags)
{
	stage->flags = flags;
	return stage->room + LTTNG_UST_STAGE_HEADROOM;
}

static __inline__ __attribute__((__always_inline__, __no_instrument_function__)) uintptr_t
lttng_ust_stage_flags(const struct lttng_ust_event *event)
{
	return __atomic_load_n(&event->state, __ATOMIC_RELAXED) & LTTNG_UST_EVENT_WANTS_HIDDEN;
}

/* Makes room for `size` bytes, at most 320, and the slack after them, without advancing. */
LTTNG_UST_API unsigned char *lttng_ust_stage_reserve(struct lttng_ust_stage *stage,
						     unsigned char *cursor, size_t size);

/* Appends a string and its NUL. NULL appends "(null)". */
LTTNG_UST_API unsigned char *lttng_ust_stage_string(struct lttng_ust_stage *stage,
						    unsigned char *cursor, const char *string);

/* The same, reading no more than `limit` bytes of it. */
LTTNG_UST_API unsigned char *lttng_ust_stage_string_n(struct lttng_ust_stage *stage,
						      unsigned char *cursor, const char *string,
						      size_t limit);

/* Appends `count` elements of `size` bytes. NULL appends zeros. */
LTTNG_UST_API unsigned char *lttng_ust_stage_elements(struct lttng_ust_stage *stage,
						      unsigned char *cursor, const void *elements,
						      size_t count, size_t size);

/* Appends exactly `size` bytes: the text up to its NUL, then zeros. NULL appends zeros. */
LTTNG_UST_API unsigned char *lttng_ust_stage_text(struct lttng_ust_stage *stage,
						  unsigned char *cursor, const char *text,
						  size_t size);

/* Filters and records the payload, and ends the stage. `caller` is the `ip` context. */
LTTNG_UST_API void lttng_ust_stage_commit(struct lttng_ust_stage *stage, unsigned char *cursor,
					  const struct lttng_ust_event *event, const void *caller);

/*
 * Commits if that takes no call to libc or a plugin, and so touches only general and SSE
 * registers. On 0 nothing happened and the stage is intact: use lttng_ust_stage_commit().
 */
LTTNG_UST_API int lttng_ust_stage_try_commit(struct lttng_ust_stage *stage, unsigned char *cursor,
					     const struct lttng_ust_event *event,
					     const void *caller);

/*
 * Commits a payload with no stage: the first bytes of `word`, as many as the event's schema says.
 * The event has only scalar fields, none hidden, that take 8 bytes at most. It has been enabled.
 */
LTTNG_UST_API void lttng_ust_commit_word(const struct lttng_ust_event *event, uint64_t word,
					 const void *caller);

#ifdef __cplusplus
}
#endif

#endif
