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
