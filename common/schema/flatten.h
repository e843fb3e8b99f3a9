/* Events without structs, as lttng-sessiond needs them. doc/filters.md has the rules. */
#ifndef COMMON_SCHEMA_FLATTEN_H
#define COMMON_SCHEMA_FLATTEN_H

#include "common/schema/schema.h"

/* Leaves room for the companion that a sequence brings along. */
#define FLAT_MAX_NAME (LTTNG_UST_MAX_NAME_LENGTH - (int)(sizeof(SCHEMA_LENGTH_NAME) - sizeof("%s")))

/* The member that stands for the length of a sequence of structs. */
#define FLAT_LENGTH "length"

/* A member's name, such as `corners_2_x`, cut short where it would be too long. */
struct flat_name {
	char text[FLAT_MAX_NAME + 1];
};

struct flat_name flat_name_join(const struct flat_name *outer, const char *inner);
struct flat_name flat_name_join_index(const struct flat_name *outer, uint64_t index);

/* The reverse: what follows the outer name, or an index. NULL if the name starts otherwise. */
const char *flat_name_after(const char *name, const char *outer);
const char *flat_name_after_index(const char *name, uint64_t *index);

/* Whether flattening turns this field into one sequence for each member. */
bool flat_has_columns(const struct lttng_ust_schema_field *field);

/*
 * The schema as lttng-sessiond can take it: no hidden field and no struct. Free it with free().
 * -E2BIG: that makes more than LTTNG_UST_MAX_FIELDS fields.
 */
int flat_schema_create(const struct lttng_ust_schema_event *schema,
		       struct lttng_ust_schema_event **flat) MUST_CHECK;

/* Whether flattening moves any bytes. Only sequences and long arrays of structs make it. */
bool flat_schema_has_columns(const struct lttng_ust_schema_event *schema);

#endif
