/* Moving a marker's arguments onto a stage. */
#include <errno.h>
#include <stdarg.h>
#include <string.h>
#include <wchar.h>

#include <lttng/ust-marker-site.h>
#include <lttng/ust-stage.h>

#include "common/base/processor.h"
#include "common/marker/utf8.h"
#include "liblttng-ust/context/scalar.h"
#include "liblttng-ust/events/marker/module.h"
#include "liblttng-ust/events/marker/plan.h"

union argument {
	int64_t integer;
	double real;
	long double long_real;
	const char *string;
	const wchar_t *wide;
	const void *bytes;
	const struct lttng_ust__marker_text *text;
};

static ALWAYS_INLINE unsigned char *put_bytes(unsigned char *cursor, const void *bytes, size_t size)
{
	memcpy(cursor, bytes, size);
	return cursor + size;
}

/* Like glibc, shows a null pointer as "(null)" if all of that fits, and else as nothing. */
static const char *null_text(int limit)
{
	return limit >= 0 && limit < (int)strlen("(null)") ? "" : "(null)";
}

static ALWAYS_INLINE unsigned char *put_string(struct lttng_ust_stage *stage, unsigned char *cursor,
					       const char *string, int limit)
{
	if (likely(limit < 0))
		return lttng_ust_stage_string(stage, cursor, string);
	return lttng_ust_stage_string_n(stage, cursor, string ? string : null_text(limit), limit);
}

/* The limit counts bytes of UTF-8, and never splits a character. */
static unsigned char *put_wide_string(struct lttng_ust_stage *stage, unsigned char *cursor,
				      const wchar_t *string, int limit)
{
	if (!string)
		return lttng_ust_stage_string(stage, cursor, null_text(limit));
	for (size_t left = limit < 0 ? SIZE_MAX : (size_t)limit; left && *string; string++) {
		size_t length;

		cursor = lttng_ust_stage_reserve(stage, cursor, UTF8_MAX_LENGTH);
		length = utf8_encode((uint32_t)*string, cursor);
		if (length > left)
			break;
		cursor += length;
		left -= length;
	}
	*cursor = '\0';
	return cursor + 1;
}

/* A C++ string, which need not end with a NUL. */
static unsigned char *put_text(struct lttng_ust_stage *stage, unsigned char *cursor,
			       const struct lttng_ust__marker_text *text, int limit)
{
	const size_t size = limit >= 0 && (size_t)limit < text->size ? (size_t)limit : text->size;

	return lttng_ust_stage_string_n(stage, cursor, size ? text->data : "", size);
}

static unsigned char *put_sequence(struct lttng_ust_stage *stage, unsigned char *cursor,
				   const void *bytes, int length)
{
	const uint32_t count = bytes && length > 0 ? (uint32_t)length : 0;

	return lttng_ust_stage_elements(stage, put_bytes(cursor, &count, sizeof(count)), bytes,
					count, 1);
}

static void fetch(enum marker_source source, va_list *args, union argument *argument)
{
	switch (source) {
	case MARKER_INT: /* NOLINT(bugprone-branch-clone): it overlooks the type in va_arg() */
		argument->integer = va_arg(*args, int);
		break;
	case MARKER_INT64:
		argument->integer = va_arg(*args, long long);
		break;
	case MARKER_DOUBLE:
		argument->real = va_arg(*args, double);
		break;
	case MARKER_LONG_DOUBLE:
		argument->long_real = va_arg(*args, long double);
		break;
	case MARKER_STRING:
		argument->string = va_arg(*args, const char *);
		break;
	case MARKER_WIDE_STRING:
		argument->wide = va_arg(*args, const wchar_t *);
		break;
	case MARKER_BYTES:
		argument->bytes = va_arg(*args, const void *);
		break;
	case MARKER_ERRNO:
		argument->integer = errno;
		break;
	}
}

/* Even a format with more conversions than there are arguments must not read past the letters. */
static bool is_text(const char *kinds, size_t arg_idx)
{
	return strnlen(kinds, arg_idx) == arg_idx && kinds[arg_idx] == 't';
}

/*
 * Serves any plan. `numbered` holds the arguments of a format that numbers them. `kinds` has a
 * letter for each argument, or none.
 */
static unsigned char *put_any(const struct marker_format *format, va_list *args,
			      const union argument *numbered, const char *kinds,
			      struct lttng_ust_stage *stage, unsigned char *cursor)
{
	int last_int = 0;

	for (uint32_t i = 0; i < format->field_count; i++) {
		const struct marker_step *step = &format->steps[i];
		int limit = step->limit == MARKER_STAR ? last_int : step->limit;
		union argument argument = {0};

		if (step->source == MARKER_BYTES && step->limit == MARKER_STAR)
			limit = numbered ? (int)numbered[step->length_arg_idx].integer
					 : va_arg(*args, int);
		if (numbered && step->source != MARKER_ERRNO)
			argument = numbered[step->arg_idx];
		else
			fetch(step->source, args, &argument);
		cursor = lttng_ust_stage_reserve(stage, cursor, sizeof(argument));
		if (step->source == MARKER_STRING && is_text(kinds, step->arg_idx)) {
			cursor = put_text(stage, cursor, argument.text, limit);
		} else if (step->source == MARKER_STRING) {
			cursor = put_string(stage, cursor, argument.string, limit);
		} else if (step->source == MARKER_BYTES) {
			cursor = put_sequence(stage, cursor, argument.bytes, limit);
		} else if (step->source == MARKER_WIDE_STRING) {
			cursor = put_wide_string(stage, cursor, argument.wide, limit);
		} else if (step->source == MARKER_DOUBLE) {
			cursor = put_bytes(cursor, &argument.real, sizeof(argument.real));
		} else if (step->source == MARKER_LONG_DOUBLE) {
			cursor = put_bytes(cursor, &argument.long_real, MARKER_LONG_DOUBLE_SIZE);
		} else {
			cursor = scalar_put_integer(cursor, argument.integer, step->size);
			last_int = (int)argument.integer;
		}
	}
	return cursor;
}

/* Apart, so that other markers do not pay for its stack. */
static NOINLINE unsigned char *put_numbered(const struct marker_format *format, va_list *args,
					    const char *kinds, struct lttng_ust_stage *stage,
					    unsigned char *cursor)
{
	union argument numbered[MARKER_MAX_NUMBERED_ARGS];

	for (uint32_t i = 0; i < format->numbered_count; i++)
		fetch(format->numbered[i], args, &numbered[i]);
	return put_any(format, args, numbered, kinds, stage, cursor);
}

static ALWAYS_INLINE unsigned char *put_plain(const struct marker_format *format, va_list *args,
					      struct lttng_ust_stage *stage, unsigned char *cursor)
{
	const struct marker_step *step = format->steps, *end = step + format->field_count;
	int last_int = 0;

	for (; step != end; step++) {
		if (step->source == MARKER_INT) {
			last_int = va_arg(*args, int);
			cursor = scalar_put_integer(cursor, (unsigned int)last_int, step->size);
		} else if (step->source == MARKER_STRING) {
			cursor = put_string(stage, cursor, va_arg(*args, const char *),
					    step->limit == MARKER_STAR ? last_int : step->limit);
		} else if (step->source == MARKER_INT64) {
			cursor = scalar_put_integer(cursor, va_arg(*args, long long),
						    sizeof(int64_t));
		} else {
			double real = va_arg(*args, double);

			cursor = put_bytes(cursor, &real, sizeof(real));
		}
	}
	return cursor;
}

static NOINLINE unsigned char *put_listed(const struct lttng_ust_marker_plan *plan, va_list *args,
					  struct lttng_ust_stage *stage, unsigned char *cursor)
{
	if (likely(plan->plain))
		return put_plain(&plan->format, args, stage, cursor);
	if (plan->format.numbered_count)
		return put_numbered(&plan->format, args, "", stage, cursor);
	return put_any(&plan->format, args, NULL, "", stage, cursor);
}

static ALWAYS_INLINE unsigned char *put_arguments(const struct lttng_ust_marker_plan *plan,
						  va_list *args, struct lttng_ust_stage *stage,
						  unsigned char *cursor)
{
	const struct marker_register *next = plan->registers, *end = next + plan->register_count;
	const char *saved = processor_saved_arguments(*args);

	if (PROCESSOR_HAS_SAVED_ARGUMENTS && likely(next != end)) {
		do {
			union {
				uint64_t bits;
				const char *string;
			} value;

			memcpy(&value, saved + next->saved_off, sizeof(value));
			cursor = likely(next->size)
					 ? scalar_put_integer(cursor, value.bits, next->size)
					 : lttng_ust_stage_string(stage, cursor, value.string);
		} while (++next != end);
		return cursor;
	}
	return put_listed(plan, args, stage, cursor);
}

void lttng_ust_marker_emit(const struct lttng_ust_marker_site *site, const char *format, ...)
{
	const struct lttng_ust_marker_plan *plan = site->plan;
	struct lttng_ust_stage stage;
	unsigned char *cursor = lttng_ust_stage_begin(&stage, 0);
	va_list args;

	(void)format; /* in C23, va_start() ignores it */
	if (unlikely(!plan))
		return;
	va_start(args, format);
	cursor = put_arguments(plan, &args, &stage, cursor);
	va_end(args);
	lttng_ust_stage_commit(&stage, cursor, &site->event, __builtin_return_address(0));
}

void marker_emit_texts(const struct lttng_ust__marker *marker, const char *kinds, ...)
{
	const struct lttng_ust_marker_site *site = (const struct lttng_ust_marker_site *)marker;
	const struct lttng_ust_marker_plan *plan = site->plan;
	struct lttng_ust_stage stage;
	unsigned char *cursor = lttng_ust_stage_begin(&stage, 0);
	va_list args;

	if (unlikely(!plan))
		return;
	va_start(args, kinds);
	cursor = plan->format.numbered_count
			 ? put_numbered(&plan->format, &args, kinds, &stage, cursor)
			 : put_any(&plan->format, &args, NULL, kinds, &stage, cursor);
	va_end(args);
	lttng_ust_stage_commit(&stage, cursor, &site->event, __builtin_return_address(0));
}
