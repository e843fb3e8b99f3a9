/* An enum's labels as trace readers accept them: explicit ranges that fit the field's integer. */
#ifndef COMMON_SCHEMA_LABELS_H
#define COMMON_SCHEMA_LABELS_H

#include <stdbool.h>

#include <lttng/ust-schema.h>

/* Start with only `field` set. */
struct label_walk {
	const struct lttng_ust_schema_field *field;
	uint32_t next_idx;
	__int128 next_value;
	/* The label that label_next() has reached. */
	const char *text;
	__int128 first, last;
};

static inline __int128 label_bound(uint64_t value, bool is_signed)
{
	return is_signed ? (__int128)(int64_t)value : (__int128)value;
}

/* False if no value of the field can match the range. */
static inline bool label_fit(struct label_walk *walk)
{
	const __int128 span = (__int128)1 << (walk->field->size * 8);
	const __int128 min = walk->field->flags & LTTNG_UST_FLAG_SIGNED ? -span / 2 : 0;
	const __int128 max = min + span - 1;
	/* A value of the other signedness is recorded with the same bits. */
	const __int128 shift = walk->last < min && walk->first >= -span / 2 ? span
			       : walk->first > max && walk->last < span     ? -span
									    : 0;

	walk->first = walk->first + shift < min ? min : walk->first + shift;
	walk->last = walk->last + shift > max ? max : walk->last + shift;
	return walk->first <= walk->last;
}

/* Moves to the next label that can match. False at the end. */
static inline bool label_next(struct label_walk *walk)
{
	const struct lttng_ust_schema_enum *enumeration = walk->field->enumeration;

	while (walk->next_idx < enumeration->label_count) {
		const struct lttng_ust_schema_label *label = &enumeration->labels[walk->next_idx++];

		walk->text = label->text;
		walk->first = walk->last = walk->next_value;
		if (!(label->flags & LTTNG_UST_LABEL_AUTO)) {
			walk->first = label_bound(label->first,
						  label->flags & LTTNG_UST_LABEL_FIRST_SIGNED);
			walk->last = label_bound(label->last,
						 label->flags & LTTNG_UST_LABEL_LAST_SIGNED);
		}
		walk->next_value = walk->last + 1;
		if (label_fit(walk))
			return true;
	}
	return false;
}

#endif
