/* An application context's value: a tag, then a value of the type that it selects. */
#ifndef COMMON_SCHEMA_DYNAMIC_H
#define COMMON_SCHEMA_DYNAMIC_H

#include <lttng/ust-schema.h>

enum dynamic_tag {
	DYNAMIC_NONE,
	DYNAMIC_S8,
	DYNAMIC_S16,
	DYNAMIC_S32,
	DYNAMIC_S64,
	DYNAMIC_U8,
	DYNAMIC_U16,
	DYNAMIC_U32,
	DYNAMIC_U64,
	DYNAMIC_FLOAT,
	DYNAMIC_DOUBLE,
	DYNAMIC_STRING,
	DYNAMIC_TAG_COUNT,
};

/* By tag. The first is a struct with no members. */
extern const struct lttng_ust_schema_field dynamic_choices[DYNAMIC_TAG_COUNT];

/* The tag itself. Each label is an underscore, then the name of its choice. */
extern const struct lttng_ust_schema_field dynamic_tag_field;

/* What a context's name gets to name its tag. */
#define DYNAMIC_TAG_SUFFIX "_tag"

#endif
