#include "cli/trace/type-text.h"

#include <inttypes.h>

#include "common/schema/schema.h"

void type_text_add_members(struct text *out, const struct shape *shape)
{
	const char *comma = "";

	for (size_t i = 0; i < shape->child_count; i++) {
		if (shape->children[i].is_implied)
			continue;
		text_printf(out, "%s%s: ", comma, shape->children[i].name);
		type_text_add(out, &shape->children[i]);
		if (shape->children[i].is_hidden)
			text_add(out, " (filters only)");
		comma = ", ";
	}
}

void type_text_add(struct text *out, const struct shape *shape)
{
	static const char *const names[] = {
		[SHAPE_FLOAT] = "float",     [SHAPE_DOUBLE] = "double", [SHAPE_STRING] = "string",
		[SHAPE_VARIANT] = "variant", [SHAPE_OTHER] = "unknown",
	};

	if (shape_is_integer(shape)) {
		text_printf(out, "%s%c%u", shape->is_enum ? "enum " : "",
			    shape->kind == SHAPE_SIGNED ? 's' : 'u', shape->bits);
	} else if (shape->kind == SHAPE_STRUCT) {
		text_add(out, "{");
		type_text_add_members(out, shape);
		text_add(out, "}");
	} else if (shape->kind == SHAPE_ARRAY) {
		type_text_add(out, shape->children);
		text_printf(out, "[%" PRIu64 "]", shape->length);
	} else if (shape->kind == SHAPE_SEQUENCE) {
		type_text_add(out, shape->children);
		text_add(out, "[]");
	} else {
		text_add(out, names[shape->kind]);
	}
}

static void init_field(struct shape *shape, const struct lttng_ust_schema_field *field);

static void init_struct(struct shape *shape, const struct lttng_ust_schema_field *fields,
			uint32_t count)
{
	shape_add_children(shape, SHAPE_STRUCT, count);
	for (uint32_t i = 0; i < count; i++)
		init_field(&shape->children[i], &fields[i]);
}

static void init_element(struct shape *shape, const struct lttng_ust_schema_field *field)
{
	shape->kind = field->flags & LTTNG_UST_FLAG_SIGNED ? SHAPE_SIGNED : SHAPE_UNSIGNED;
	shape->is_enum = field->kind == LTTNG_UST_KIND_ENUM;
	shape->bits = 8 * field->size;
	if (field->kind == LTTNG_UST_KIND_FLOAT)
		shape->kind = field->size == sizeof(float) ? SHAPE_FLOAT : SHAPE_DOUBLE;
	if (field_has_members(field))
		init_struct(shape, field->structure->fields, field->structure->field_count);
}

static void init_field(struct shape *shape, const struct lttng_ust_schema_field *field)
{
	const bool repeats = field_is_array(field) || field_is_sequence(field);

	*shape = (struct shape){
		.name = field->name, .is_hidden = field_is_hidden(field), .length = field->count};
	if (field->kind == LTTNG_UST_KIND_STRING ||
	    (repeats && field->flags & LTTNG_UST_FLAG_TEXT && field->size == 1)) {
		shape->kind = SHAPE_STRING;
		return;
	}
	if (repeats)
		shape_add_children(shape, field_is_array(field) ? SHAPE_ARRAY : SHAPE_SEQUENCE, 1);
	init_element(repeats ? shape->children : shape, field);
}

void type_text_add_json(struct text *out, const struct shape *shape)
{
	struct text description = {0};
	const char *comma = "";

	text_add(out, "{");
	for (size_t i = 0; i < shape->child_count; i++) {
		const struct shape *field = &shape->children[i];

		if (field->is_implied)
			continue;
		description.length = 0;
		type_text_add(&description, field);
		text_add(out, comma);
		text_add_escaped(out, field->name, ESCAPE_JSON);
		text_add(out, ":");
		text_add_escaped(out, text_string(&description), ESCAPE_JSON);
		comma = ",";
	}
	text_add(out, "}");
	text_fini(&description);
}

void type_text_add_schema(struct text *out, const struct lttng_ust_schema_event *schema,
			  bool as_json)
{
	struct shape shape = {0};

	init_struct(&shape, schema->fields, schema->field_count);
	(as_json ? type_text_add_json : type_text_add_members)(out, &shape);
	shape_fini(&shape);
}
