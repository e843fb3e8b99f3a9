/* Where the value of a filter's path comes from: a place in the payload, or a context. */
#ifndef LIBLTTNG_UST_FILTER_SOURCE_H
#define LIBLTTNG_UST_FILTER_SOURCE_H

#include "common/filter/expression.h"
#include "liblttng-ust/context/context.h"
#include "common/schema/layout.h"

/* A move whose length depends on the payload: over a field, or to one of its elements. */
struct hop {
	uint64_t lead; /* fixed bytes before the field */
	const struct lttng_ust_schema_field *field;
	bool to_element;
	uint32_t element_size; /* or LAYOUT_VARIABLE */
	uint64_t index;
};

struct source {
	struct lttng_ust_schema_field type;
	struct context *context; /* NULL in the payload */
	struct hop *hops;
	uint32_t hop_count;
	uint64_t offset;       /* after the last hop */
	uint64_t end_distance; /* from it to the payload's end, or at least LAYOUT_VARIABLE */
};

/* -EINVAL if there is no such path. The source must start zeroed, and refers to the schema. */
int source_init(struct source *source, const struct lttng_ust_ctl_filter_path *path,
		const struct lttng_ust_schema_event *schema) MUST_CHECK;
void source_fini(struct source *source);

/* The rest are async-signal-safe, and return false for a value that this event lacks. */

/* From the start of the hop's field. */
bool hop_take(const struct hop *hop, struct walk *walk);

/* Puts the walk at the start of a value in the payload. */
static ALWAYS_INLINE bool source_locate(const struct source *source, const struct payload *payload,
					struct walk *walk)
{
	*walk = (struct walk){payload->start, payload->end, true, 0};
	for (uint32_t i = 0; i < source->hop_count; i++) {
		const struct hop *hop = &source->hops[i];

		if (!walk_advance(walk, hop->lead, 1) ||
		    !(hop->field->kind == LTTNG_UST_KIND_STRING ? walk_skip_string(walk)
								: hop_take(hop, walk)))
			return false;
	}
	return walk_advance(walk, source->offset, 1);
}

/* For any source that is not VALUE_COMPOUND. */
bool source_load(const struct source *source, const struct payload *payload, struct value *value);

/* Extended according to the type's sign. */
int64_t read_integer(const unsigned char *at, const struct lttng_ust_schema_field *type);

static inline double read_double(const unsigned char *at, unsigned int size)
{
	float narrow;
	double wide;

	if (size == sizeof(narrow)) {
		memcpy(&narrow, at, sizeof(narrow));
		return narrow;
	}
	memcpy(&wide, at, sizeof(wide));
	return wide;
}

#endif
