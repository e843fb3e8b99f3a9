#include "common/schema/dynamic.h"

#define SIGNED(bytes) .size = (bytes), .flags = LTTNG_UST_FLAG_SIGNED

static const struct lttng_ust_schema_struct nothing = {.name = "none"};

/* clang-format off */
#define EACH_CHOICE(X) \
	X(NONE, "none", .kind = LTTNG_UST_KIND_STRUCT, .structure = &nothing) \
	X(S8, "int8", SIGNED(1)) X(S16, "int16", SIGNED(2)) \
	X(S32, "int32", SIGNED(4)) X(S64, "int64", SIGNED(8)) \
	X(U8, "uint8", .size = 1) X(U16, "uint16", .size = 2) \
	X(U32, "uint32", .size = 4) X(U64, "uint64", .size = 8) \
	X(FLOAT, "float", .kind = LTTNG_UST_KIND_FLOAT, .size = 4) \
	X(DOUBLE, "double", .kind = LTTNG_UST_KIND_FLOAT, .size = 8) \
	X(STRING, "string", .kind = LTTNG_UST_KIND_STRING)
/* clang-format on */
#define CHOICE(tag, text, ...) [DYNAMIC_##tag] = {.name = (text), __VA_ARGS__},
#define LABEL(tag, text, ...) [DYNAMIC_##tag] = {"_" text, DYNAMIC_##tag, DYNAMIC_##tag, 0},

const struct lttng_ust_schema_field dynamic_choices[] = {EACH_CHOICE(CHOICE)};

static const struct lttng_ust_schema_label labels[] = {EACH_CHOICE(LABEL)};
static const struct lttng_ust_schema_enum tags = {"dynamic_type", labels, DYNAMIC_TAG_COUNT};

const struct lttng_ust_schema_field dynamic_tag_field = {
	.name = "tag", .kind = LTTNG_UST_KIND_ENUM, SIGNED(1), .enumeration = &tags};
