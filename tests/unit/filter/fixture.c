#include "tests/unit/filter/fixture.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
	SIGNED = LTTNG_UST_FLAG_SIGNED,
	NETWORK = LTTNG_UST_FLAG_NETWORK,
	TEXT = LTTNG_UST_FLAG_TEXT,
	HIDDEN = LTTNG_UST_FLAG_HIDDEN,
};

static const struct lttng_ust_schema_enum colour = {.name = "colour"};

static const struct lttng_ust_schema_field pair[] = {
	FIELD("a", INTEGER, .size = 1),
	FIELD("b", INTEGER, .size = 2, .flags = SIGNED),
};

static const struct lttng_ust_schema_field point[] = {
	FIELD("label", STRING),
	FIELD("x", INTEGER, .size = 4, .flags = SIGNED),
	FIELD("secret", INTEGER, .size = 1, .flags = HIDDEN),
	FIELD("y", FLOAT, .size = 8),
	FIELD("tags", SEQUENCE, .size = 2, .length_size = 1),
	FIELD("links", STRUCT_SEQUENCE, .length_size = 1, .structure = STRUCT(pair)),
};

static const struct lttng_ust_schema_field shape[] = {
	FIELD("origin", STRUCT, .structure = STRUCT(point)),
	FIELD("corners", STRUCT_ARRAY, .count = 2, .structure = STRUCT(point)),
};

static const struct lttng_ust_schema_field event[] = {
	FIELD("s8", INTEGER, .size = 1, .flags = SIGNED),
	FIELD("u8", INTEGER, .size = 1),
	FIELD("s16", INTEGER, .size = 2, .flags = SIGNED),
	FIELD("u32", INTEGER, .size = 4),
	FIELD("s32", INTEGER, .size = 4, .flags = SIGNED | HIDDEN),
	FIELD("s64", INTEGER, .size = 8, .flags = SIGNED),
	FIELD("u64", INTEGER, .size = 8),
	FIELD("net", INTEGER, .size = 2, .flags = SIGNED | NETWORK),
	FIELD("hue", ENUM, .size = 4, .flags = SIGNED, .enumeration = &colour),
	FIELD("f32", FLOAT, .size = 4),
	FIELD("f64", FLOAT, .size = 8),
	FIELD("array", ARRAY, .size = 2, .count = 3, .flags = SIGNED),
	FIELD("pairs", STRUCT_ARRAY, .count = 2, .structure = STRUCT(pair)),
	FIELD("code", ARRAY, .size = 1, .count = 3, .flags = TEXT),
	FIELD("name", STRING),
	FIELD("late", INTEGER, .size = 4, .flags = SIGNED),
	FIELD("note", SEQUENCE, .size = 1, .length_size = 2, .flags = TEXT),
	FIELD("list", SEQUENCE, .size = 4, .length_size = 8, .flags = NETWORK),
	FIELD("shape", STRUCT, .structure = STRUCT(shape)),
	FIELD("path", STRUCT_SEQUENCE, .length_size = 4, .structure = STRUCT(point)),
	FIELD("last", STRING),
};

const struct lttng_ust_schema_event *const fixture_schema = EVENT(event);
struct context_value fixture_app_value;
unsigned char fixture_stage[1 << 20];

static void read_context(const struct context *context, const void *caller,
			 struct context_value *value)
{
	(void)caller;
	if (context->field.kind == LTTNG_UST_KIND_INTEGER)
		*value = (struct context_value){DYNAMIC_S32, .s = FIXTURE_VPID};
	else if (context->field.kind == LTTNG_UST_KIND_ARRAY)
		*value = (struct context_value){DYNAMIC_STRING, .string = FIXTURE_PROCNAME};
	else
		*value = fixture_app_value;
}

int context_create(const char *name, struct context **context)
{
	static const struct lttng_ust_schema_field fields[] = {
		FIELD("vpid", INTEGER, .size = 4, .flags = SIGNED),
		FIELD("procname", ARRAY, .size = 1, .count = 17, .flags = TEXT),
		FIELD("$app.", DYNAMIC),
	};

	for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
		if (strncmp(name, fields[i].name, strlen(fields[i].name)) != 0)
			continue;
		*context = malloc(sizeof(**context));
		**context = (struct context){.field = fields[i], .read = read_context};
		return 0;
	}
	return -ENOENT;
}

void context_destroy(struct context *context)
{
	free(context);
}

unsigned char *lttng_ust_stage_elements(struct lttng_ust_stage *stage, unsigned char *cursor,
					const void *elements, size_t count, size_t size)
{
	(void)stage;
	if (!cursor || count * size > (size_t)(fixture_stage + sizeof(fixture_stage) - cursor))
		return NULL;
	return mempcpy(cursor, elements, count * size);
}

struct bytecode *bytecode_from_bytes(const void *data, uint32_t length, uint32_t reloc_offset)
{
	struct bytecode *code = malloc(sizeof(*code) + length);

	*code = (struct bytecode){.length = length, .reloc_offset = reloc_offset};
	memcpy(code->data, data, length);
	return code;
}

struct bytecode *bytecode_from_filter(const struct lttng_ust_ctl_filter *compiled)
{
	uint32_t length, reloc_offset;
	const unsigned char *data = lttng_ust_ctl_filter_bytecode(compiled, &length, &reloc_offset);

	return bytecode_from_bytes(data, length, reloc_offset);
}

struct payload payload_copy(const void *bytes, size_t size)
{
	unsigned char *copy = malloc(size ? size : 1);

	memcpy(copy, bytes, size);
	return (struct payload){copy, copy + size};
}

void payload_free(struct payload *payload)
{
	free((void *)payload->start);
}
