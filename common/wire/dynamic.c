#include "common/wire/dynamic.h"

#include "common/compiler.h"

static const struct lttng_ust_schema_label labels[] = {
	{"_none", 0, 0, 0},   {"_int8", 1, 1, 0},  {"_int16", 2, 2, 0},    {"_int32", 3, 3, 0},
	{"_int64", 4, 4, 0},  {"_uint8", 5, 5, 0}, {"_uint16", 6, 6, 0},   {"_uint32", 7, 7, 0},
	{"_uint64", 8, 8, 0}, {"_float", 9, 9, 0}, {"_double", 10, 10, 0}, {"_string", 11, 11, 0},
};

static const struct lttng_ust_schema_enum types = {"dynamic_type", labels, ARRAY_SIZE(labels)};

const struct lttng_ust_schema_field wire_dynamic_tag = {.name = "tag",
							.kind = LTTNG_UST_KIND_ENUM,
							.size = 1,
							.flags = LTTNG_UST_FLAG_SIGNED,
							.enumeration = &types};
