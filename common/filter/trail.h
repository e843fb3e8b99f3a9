/* Following a filter's path through an event's schema. */
#ifndef COMMON_FILTER_TRAIL_H
#define COMMON_FILTER_TRAIL_H

#include "common/filter/expression.h"

/* The choice of one field among those of the event or of a struct. */
struct turn {
	const struct lttng_ust_schema_field *siblings;
	const struct lttng_ust_schema_field *field;
	bool indexed;
	uint64_t index;
};

struct trail {
	uint32_t turn_count;
	struct turn turns[LTTNG_UST_MAX_NESTING + 1];
	struct lttng_ust_schema_field target; /* the type of what it leads to */
};

/*
 * False if the checked schema has no such path. Members answer to their flattened names too:
 * `origin_x`, `corners_2_x`, `path_x[2]`, `path_length`.
 */
bool trail_find(struct trail *trail, const struct lttng_ust_ctl_filter_path *path,
		const struct lttng_ust_schema_event *schema) MUST_CHECK;

/* How filters see a field or a context of this type. */
enum value_type value_type_of(const struct lttng_ust_schema_field *field);

/* The type of a `$ctx` or `$app` path. False if filters have no such context. */
bool context_type_of(const struct lttng_ust_ctl_filter_path *path, enum value_type *type);

#endif
