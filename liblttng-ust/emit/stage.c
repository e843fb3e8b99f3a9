/* Appending values of variable size to a stage. */
#include "liblttng-ust/emit/stage.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "common/base/compiler.h"
#include "common/base/process.h"

#define PAGE 4096
#define CHUNK 16

/*
 * The last offset in a page from which a chunk may be read without knowing where the string ends.
 * Negative under valgrind, which would report those reads.
 */
static int last_chunk_off = PAGE - CHUNK;

void stage_init(void)
{
	if (lttng_ust_private_is_under_valgrind())
		last_chunk_off = -1;
}

static NOINLINE unsigned char *grow(struct lttng_ust_stage *stage, const unsigned char *cursor,
				    size_t size)
{
	size_t used = (size_t)(cursor - stage_start(stage));
	struct lttng_ust_spill *spill;

	if (stage->flags & STAGE_FAILED)
		return NULL;
	if (size > STAGE_MAX_PAYLOAD || used + size > STAGE_MAX_PAYLOAD) {
		stage_fail(stage, RING_LOSS_TOO_BIG);
		stage_end(stage);
		return NULL;
	}
	spill = spill_acquire(used + size + LTTNG_UST_STAGE_SLACK);
	if (spill)
		memcpy(spill->room + LTTNG_UST_STAGE_HEADROOM, stage_start(stage), used);
	stage_end(stage);
	if (spill)
		stage->flags |= STAGE_SPILLED;
	else
		stage_fail(stage, RING_LOSS_NO_MEMORY);
	stage->spill = spill;
	return spill ? stage_start(stage) + used : NULL;
}

/* Where `size` bytes and the slack fit, or NULL if the stage has failed. */
static ALWAYS_INLINE unsigned char *make_room(struct lttng_ust_stage *stage, unsigned char *cursor,
					      size_t size)
{
	size_t left = (size_t)(stage_limit(stage) - cursor);

	if (likely(left >= LTTNG_UST_STAGE_SLACK && size <= left - LTTNG_UST_STAGE_SLACK))
		return cursor;
	return grow(stage, cursor, size);
}

unsigned char *lttng_ust_stage_reserve(struct lttng_ust_stage *stage, unsigned char *cursor,
				       size_t size)
{
	cursor = make_room(stage, cursor, size);
	return cursor ? cursor : stage_start(stage);
}

NOINLINE unsigned char *lttng_ust_stage_string_n(struct lttng_ust_stage *stage,
						 unsigned char *cursor, const char *string,
						 size_t limit)
{
	size_t length;

	if (!string) {
		string = "(null)";
		limit = sizeof("(null)");
	}
	length = strnlen(string, limit < STAGE_MAX_PAYLOAD ? limit : STAGE_MAX_PAYLOAD);
	cursor = make_room(stage, cursor, length + 1);
	if (!cursor)
		return stage_start(stage);
	memcpy(cursor, string, length);
	cursor[length] = '\0';
	/* Another thread may have shortened the string meanwhile: go by the copy. */
	return cursor + strlen((const char *)cursor) + 1;
}

#ifdef __SSE2__

/* A chunk may reach past the string's end, but never into the next page. */
static ALWAYS_INLINE bool chunk_is_readable(const char *string)
{
	return (int)((uintptr_t)string % PAGE) <= last_chunk_off;
}

/* Copies a chunk, and returns a bit for each NUL in it. */
__attribute__((no_sanitize("address", "thread"))) static inline unsigned int
copy_chunk(unsigned char *to, const char *from)
{
	__m128i chunk = _mm_loadu_si128((const __m128i *)from);

	/* Keeps the compiler from loading it twice, with two results. */
	__asm__("" : "+x"(chunk));
	_mm_storeu_si128((__m128i *)to, chunk);
	return (unsigned int)_mm_movemask_epi8(_mm_cmpeq_epi8(chunk, _mm_setzero_si128()));
}

/* Copies and looks for the end in one pass, as far as that beats libc. */
static NOINLINE unsigned char *put_long_string(struct lttng_ust_stage *stage, unsigned char *cursor,
					       const char *string)
{
	const unsigned char *last = stage_limit(stage) - LTTNG_UST_STAGE_SLACK - CHUNK;

	for (size_t done = 0; string && done < 8 * CHUNK && cursor + done <= last &&
			      chunk_is_readable(string + done);
	     done += CHUNK) {
		unsigned int nuls = copy_chunk(cursor + done, string + done);

		if (nuls)
			return cursor + done + (unsigned int)__builtin_ctz(nuls) + 1;
	}
	return lttng_ust_stage_string_n(stage, cursor, string, SIZE_MAX);
}

unsigned char *lttng_ust_stage_string(struct lttng_ust_stage *stage, unsigned char *cursor,
				      const char *string)
{
	/* A cursor in a spill is no offset into the stage's own room, so it fails this too. */
	bool fits =
		(uintptr_t)cursor - (uintptr_t)stage->room <=
		LTTNG_UST_STAGE_HEADROOM + LTTNG_UST_STAGE_BYTES - LTTNG_UST_STAGE_SLACK - CHUNK;

	if (likely(fits && string && chunk_is_readable(string))) {
		unsigned int nuls = copy_chunk(cursor, string);

		if (likely(nuls))
			return cursor + (unsigned int)__builtin_ctz(nuls) + 1;
	}
	return put_long_string(stage, cursor, string);
}

#else

unsigned char *lttng_ust_stage_string(struct lttng_ust_stage *stage, unsigned char *cursor,
				      const char *string)
{
	return lttng_ust_stage_string_n(stage, cursor, string, SIZE_MAX);
}

#endif

unsigned char *lttng_ust_stage_elements(struct lttng_ust_stage *stage, unsigned char *cursor,
					const void *elements, size_t count, size_t size)
{
	size_t total;

	if (__builtin_mul_overflow(count, size, &total))
		total = SIZE_MAX;
	cursor = make_room(stage, cursor, total);
	if (!cursor)
		return stage_start(stage);
	if (elements)
		memcpy(cursor, elements, total);
	else
		memset(cursor, 0, total);
	return cursor + total;
}

unsigned char *lttng_ust_stage_text(struct lttng_ust_stage *stage, unsigned char *cursor,
				    const char *text, size_t size)
{
	cursor = make_room(stage, cursor, size);
	if (!cursor)
		return stage_start(stage);
	strncpy((char *)cursor, text ? text : "", size);
	return cursor + size;
}
