/*
 * What a probe calls to put one field on the stage.
 *
 * All of it is inlined, so `room` is a constant wherever the payload's layout is, and its checks
 * fold away.
 *
 * Contract: none. Only the other headers use these functions.
 */
#ifndef LTTNG_UST_TP_WRITER_H
#define LTTNG_UST_TP_WRITER_H

#include <lttng/ust-compiler.h>
#include <lttng/ust-stage.h>

#define LTTNG_UST__INLINE \
	static __inline__ __attribute__((__always_inline__, __unused__, __no_instrument_function__))

struct lttng_ust__writer {
	struct lttng_ust_stage *stage;
	unsigned char *cursor;
	size_t room; /* at least this much is free at the cursor */
};

LTTNG_UST__INLINE void lttng_ust__resume(struct lttng_ust__writer *lttng_ust__out,
					 unsigned char *lttng_ust__cursor)
{
	lttng_ust__out->cursor = lttng_ust__cursor;
	lttng_ust__out->room = LTTNG_UST_STAGE_SLACK;
}

/* Returns the place of a scalar. */
LTTNG_UST__INLINE unsigned char *lttng_ust__claim(struct lttng_ust__writer *lttng_ust__out,
						  size_t lttng_ust__size)
{
	if (lttng_ust__out->room < lttng_ust__size)
		lttng_ust__resume(
			lttng_ust__out,
			lttng_ust_stage_reserve(lttng_ust__out->stage, lttng_ust__out->cursor, 0));
	lttng_ust__out->room -= lttng_ust__size;
	lttng_ust__out->cursor += lttng_ust__size;
	return lttng_ust__out->cursor - lttng_ust__size;
}

/* A few scalars go in a register, so that the stage is optimised away. */
LTTNG_UST__INLINE void lttng_ust__commit(struct lttng_ust__writer *lttng_ust__out,
					 int lttng_ust__has_hidden,
					 const struct lttng_ust_event *lttng_ust__event,
					 const void *lttng_ust__caller)
{
	const size_t lttng_ust__size = LTTNG_UST_STAGE_BYTES - lttng_ust__out->room;
	const unsigned char *lttng_ust__payload =
		lttng_ust__out->stage->room + LTTNG_UST_STAGE_HEADROOM;
	uint64_t lttng_ust__word = 0;
	uint32_t lttng_ust__half;

	if (lttng_ust__has_hidden || !__builtin_constant_p(lttng_ust__size) ||
	    lttng_ust__size > sizeof(lttng_ust__word)) {
		lttng_ust_stage_commit(lttng_ust__out->stage, lttng_ust__out->cursor,
				       lttng_ust__event, lttng_ust__caller);
		return;
	}
	if (lttng_ust__size == sizeof(lttng_ust__half)) {
		__builtin_memcpy(&lttng_ust__half, lttng_ust__payload, sizeof(lttng_ust__half));
		/* The upper half is not recorded, so it need not be cleared. */
		__asm__("" : "=r"(lttng_ust__word) : "0"(lttng_ust__half));
	} else {
		__builtin_memcpy(&lttng_ust__word, lttng_ust__payload, lttng_ust__size);
	}
	lttng_ust_commit_word(lttng_ust__event, lttng_ust__word, lttng_ust__caller);
}

/* Declares `variable`, and stores it. */
#define LTTNG_UST__PUT_SCALAR(type, variable, value) \
	type variable = value; \
	__builtin_memcpy(lttng_ust__claim(lttng_ust__out, sizeof(type)), (const void *)&variable, \
			 sizeof(type));

/* Calls lttng_ust_stage_string(), _text() or _elements(). */
#define LTTNG_UST__PUT(what, ...) \
	lttng_ust__resume(lttng_ust__out, \
			  lttng_ust_stage_##what(lttng_ust__out->stage, lttng_ust__out->cursor, \
						 __VA_ARGS__));

#endif
