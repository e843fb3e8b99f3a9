/* Emits events whose names, labels and structs are hard to put into CTF metadata. */
#include <stdlib.h>

#include <lttng/ust-event.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define INT(text) \
	{ \
		.name = (text), .kind = LTTNG_UST_KIND_INTEGER, .size = 4 \
	}
#define STRUCT(text, type) \
	{ \
		.name = (text), .kind = LTTNG_UST_KIND_STRUCT, .structure = &(type) \
	}
#define BYTES(text) \
	{ \
		.name = (text), .kind = LTTNG_UST_KIND_SEQUENCE, .size = 1, .length_size = 2 \
	}
#define ENUM(text, bytes, how, type) \
	{ \
		.name = (text), .kind = LTTNG_UST_KIND_ENUM, .size = (bytes), .flags = (how), \
		.enumeration = &(type) \
	}
#define SIGNED_BOUNDS (LTTNG_UST_LABEL_FIRST_SIGNED | LTTNG_UST_LABEL_LAST_SIGNED)
#define EMIT(name, fields, ...) \
	emit(name, fields, COUNT(fields), (const union lttng_ust_value[]){__VA_ARGS__})

typedef const struct lttng_ust_schema_field field;
typedef const union lttng_ust_value value;

static void emit(const char *name, field *fields, uint32_t count, value *values)
{
	const struct lttng_ust_schema_event schema = {name, fields, count, 13,
						      "uri \"};\n\\ \1777 */"};
	struct lttng_ust_event *event;

	if (lttng_ust_event_create(&schema, &event))
		abort();
	lttng_ust_event_emit(event, values);
}

static void keywords(void)
{
	static field fields[] = {INT("struct"), INT("event"), INT("Bool"), INT("_Bool"),
				 INT("9lives"), INT("id"),    INT("v"),    INT("timestamp")};

	EMIT("odd:keywords", fields, {1}, {2}, {3}, {4}, {5}, {6}, {7}, {8});
}

static void underscores(void)
{
	static field fields[] = {INT("__x"), INT("_x"),   INT("x"),   INT("_int"),
				 INT("int"), BYTES("_s"), BYTES("s"), INT("s_length")};

	EMIT("odd:underscores", fields, {1}, {2}, {3}, {4}, {5}, {.elements = {"\6", 1}},
	     {.elements = {"\7\10", 2}}, {9});
}

static void enums(void)
{
	static const struct lttng_ust_schema_label labels[] = {
		{"a \"quote\", a \\ and a\nline\0011", 1, 1, 0},
		{"next", 0, 0, LTTNG_UST_LABEL_AUTO},
		{"minus one", -1, -1, SIGNED_BOUNDS},
		{"least", INT64_MIN, INT64_MIN, SIGNED_BOUNDS},
		{"backwards", 9, 5, 0},
		{"wide", 100, 100000, 0},
		{"", 50, 50, 0}};
	static const struct lttng_ust_schema_enum type = {"odd_labels", labels, COUNT(labels)};
	static const struct lttng_ust_schema_enum empty = {"odd_empty", NULL, 0};
	static field fields[] = {
		ENUM("text", 4, 0, type),    ENUM("automatic", 4, 0, type),
		ENUM("wrapped", 4, 0, type), ENUM("least", 8, LTTNG_UST_FLAG_SIGNED, type),
		ENUM("clipped", 1, 0, type), ENUM("unlabelled", 4, 0, empty)};

	EMIT("odd:enums", fields, {1}, {2}, {.s = -1}, {.s = INT64_MIN}, {200}, {7});
}

static void structs(void)
{
	static field point_fields[] = {INT("x"), BYTES("path")}, other_fields[] = {INT("y")};
	static field clash_fields[] = {BYTES("path"), INT("path_length")};
	static field under_fields[] = {INT("_x"), INT("x")};
	static const struct lttng_ust_schema_struct point = {"odd_point", point_fields, 2};
	static const struct lttng_ust_schema_struct other = {"odd_point", other_fields, 1};
	static const struct lttng_ust_schema_struct keyword = {"floating_point", other_fields, 1};
	static const struct lttng_ust_schema_struct clash = {"odd_clash", clash_fields, 2};
	static const struct lttng_ust_schema_struct under = {"odd_under", under_fields, 2};
	static field line_fields[] = {{.name = "points",
				       .kind = LTTNG_UST_KIND_STRUCT_SEQUENCE,
				       .length_size = 1,
				       .structure = &point}};
	static const struct lttng_ust_schema_struct line = {"odd_line", line_fields, 1};
	static field fields[] = {STRUCT("line", line), STRUCT("other", other),
				 STRUCT("keyword", keyword), STRUCT("clash", clash),
				 STRUCT("under", under)};
	static value points[] = {{1}, {.elements = {"\2\3", 2}}, {4}, {.elements = {"\5", 1}}};
	static value lines[] = {{.members = {points, 2}}}, numbers[] = {{6}, {7}};
	static value clashing[] = {{.elements = {"\10", 1}}, {9}};

	EMIT("odd:structs", fields, {.members = {lines}}, {.members = {numbers}},
	     {.members = {numbers + 1}}, {.members = {clashing}}, {.members = {numbers}});
}

int main(void)
{
	keywords();
	underscores();
	enums();
	structs();
	emit("odd:nothing", NULL, 0, NULL);
	return 0;
}
