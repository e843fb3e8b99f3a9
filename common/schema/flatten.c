#include "common/schema/flatten.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* An array of structs is flattened element by element while that gives no more fields. */
#define MAX_UNROLLED 64
#define MAX_SUFFIX ((int)sizeof("_4294967295") - 1)

struct flattener {
	const struct lttng_ust_schema_event *schema;
	struct lttng_ust_schema_field *fields;
	char **names; /* those that had to be made up */
	uint32_t count;
	uint32_t next_suffix;
};

struct flat_name flat_name_join(const struct flat_name *outer, const char *inner)
{
	struct flat_name name = *outer;
	size_t length = strlen(name.text);

	if (length && length < FLAT_MAX_NAME)
		name.text[length++] = '_';
	for (; *inner && length < FLAT_MAX_NAME; inner++)
		name.text[length++] = *inner;
	name.text[length] = '\0';
	return name;
}

struct flat_name flat_name_join_index(const struct flat_name *outer, uint64_t index)
{
	char digits[sizeof("18446744073709551615")];

	snprintf(digits, sizeof(digits), "%" PRIu64, index);
	return flat_name_join(outer, digits);
}

const char *flat_name_after(const char *name, const char *outer)
{
	const size_t length = strlen(outer);

	return !strncmp(name, outer, length) && name[length] == '_' ? name + length + 1 : NULL;
}

const char *flat_name_after_index(const char *name, uint64_t *index)
{
	const char *end = name;

	for (*index = 0; *end >= '0' && *end <= '9' && *index <= UINT32_MAX; end++)
		*index = *index * 10 + (uint64_t)(*end - '0');
	return end != name && *end == '_' ? end + 1 : NULL;
}

/* The fields that this one gives with all its arrays unrolled, an empty struct counting as one. */
static uint32_t unrolled_width(const struct lttng_ust_schema_field *field)
{
	uint64_t width = 0;

	for (uint32_t i = 0; field_has_members(field) && i < field->structure->field_count; i++)
		width += unrolled_width(&field->structure->fields[i]);
	width = width ? MIN(width, UINT32_MAX) : 1;
	return MIN(field->kind == LTTNG_UST_KIND_STRUCT_ARRAY ? width * field->count : width,
		   UINT32_MAX);
}

bool flat_has_columns(const struct lttng_ust_schema_field *field)
{
	return field->kind == LTTNG_UST_KIND_STRUCT_SEQUENCE ||
	       (field->kind == LTTNG_UST_KIND_STRUCT_ARRAY && unrolled_width(field) > MAX_UNROLLED);
}

static bool any_columns(const struct lttng_ust_schema_field *fields, uint32_t count)
{
	for (const struct lttng_ust_schema_field *field = fields; count; count--, field++) {
		if (field_has_members(field) && !field_is_hidden(field) &&
		    (flat_has_columns(field) ||
		     any_columns(field->structure->fields, field->structure->field_count)))
			return true;
	}
	return false;
}

bool flat_schema_has_columns(const struct lttng_ust_schema_event *schema)
{
	return any_columns(schema->fields, schema->field_count);
}

static bool clashes(const struct lttng_ust_schema_field *field,
		    const struct lttng_ust_schema_field *others, uint32_t count)
{
	for (const struct lttng_ust_schema_field *other = others; count; count--, other++) {
		if (!field_has_members(other) && schema_names_clash(field, other))
			return true;
	}
	return false;
}

/* With a name, the field takes it, or the nearest that is free. Without, it keeps its own. */
static int add(struct flattener *flat, struct lttng_ust_schema_field field,
	       const struct flat_name *name)
{
	struct flat_name unique;

	if (flat->count == LTTNG_UST_MAX_FIELDS)
		return -E2BIG;
	if (name) {
		unique = *name;
		field.name = unique.text;
		while (clashes(&field, flat->schema->fields, flat->schema->field_count) ||
		       clashes(&field, flat->fields, flat->count))
			snprintf(unique.text, sizeof(unique.text), "%.*s_%u",
				 FLAT_MAX_NAME - MAX_SUFFIX, name->text, flat->next_suffix++);
		field.name = flat->names[flat->count] = strdup(unique.text);
		if (!field.name)
			return -ENOMEM;
	}
	flat->fields[flat->count++] = field;
	return 0;
}

static struct lttng_ust_schema_field column_of(const struct lttng_ust_schema_field *member)
{
	struct lttng_ust_schema_field column = {
		.kind = LTTNG_UST_KIND_SEQUENCE,
		.size = member->size,
		.length_size = sizeof(uint32_t),
		/* Readers would cut a text at its first NUL. */
		.flags = member->flags & ~(LTTNG_UST_FLAG_TEXT | LTTNG_UST_FLAG_BLOB),
	};

	if (member->kind == LTTNG_UST_KIND_FLOAT)
		column.flags = LTTNG_UST_FLAG_HEX;
	if (member->kind == LTTNG_UST_KIND_STRING) {
		column.size = 1;
		column.flags = 0;
	}
	return column;
}

static int add_length(struct flattener *flat, const struct lttng_ust_schema_field *sequence,
		      const struct flat_name *name, bool in_table)
{
	const struct lttng_ust_schema_field length = {.kind = LTTNG_UST_KIND_INTEGER,
						      .size = sequence->length_size};
	const struct flat_name length_name = flat_name_join(name, FLAT_LENGTH);

	return add(flat, in_table ? column_of(&length) : length, &length_name);
}

static int add_field(struct flattener *flat, const struct lttng_ust_schema_field *field,
		     const struct flat_name *outer, bool in_table);

static int add_members(struct flattener *flat, const struct lttng_ust_schema_struct *structure,
		       const struct flat_name *name, bool in_table)
{
	int error = 0;

	for (uint32_t i = 0; i < structure->field_count && !error; i++)
		error = add_field(flat, &structure->fields[i], name, in_table);
	return error;
}

static int add_unrolled(struct flattener *flat, const struct lttng_ust_schema_field *array,
			const struct flat_name *name)
{
	int error = 0;

	for (uint32_t i = 0; i < array->count && !error; i++) {
		const struct flat_name element = flat_name_join_index(name, i);

		error = add_members(flat, array->structure, &element, false);
	}
	return error;
}

static int add_field(struct flattener *flat, const struct lttng_ust_schema_field *field,
		     const struct flat_name *outer, bool in_table)
{
	const struct flat_name name = flat_name_join(outer, field->name);

	if (field_is_hidden(field))
		return 0;
	if (!in_table && !field_has_members(field))
		return add(flat, *field, outer->text[0] ? &name : NULL);
	if (field_is_sequence(field)) {
		int error = add_length(flat, field, &name, in_table);

		if (error)
			return error;
	}
	if (!field_has_members(field))
		return add(flat, column_of(field), &name);
	in_table = in_table || flat_has_columns(field);
	if (!in_table && field->kind == LTTNG_UST_KIND_STRUCT_ARRAY)
		return add_unrolled(flat, field, &name);
	return add_members(flat, field->structure, &name, in_table);
}

static bool is_flat(const struct lttng_ust_schema_event *schema)
{
	for (uint32_t i = 0; i < schema->field_count; i++) {
		if (field_has_members(&schema->fields[i]) || field_is_hidden(&schema->fields[i]))
			return false;
	}
	return true;
}

static int flatten(struct flattener *flat, struct lttng_ust_schema_event **result)
{
	const struct lttng_ust_schema_struct top = {NULL, flat->schema->fields,
						    flat->schema->field_count};
	struct lttng_ust_schema_event schema = *flat->schema;
	int error = add_members(flat, &top, &(struct flat_name){""}, false);

	if (error)
		return error;
	schema.fields = flat->fields;
	schema.field_count = flat->count;
	*result = schema_copy(&schema);
	return *result ? 0 : -ENOMEM;
}

int flat_schema_create(const struct lttng_ust_schema_event *schema,
		       struct lttng_ust_schema_event **flat)
{
	struct flattener flattener = {.schema = schema, .next_suffix = 2};
	int error = -ENOMEM;

	if (is_flat(schema)) {
		*flat = schema_copy(schema);
		return *flat ? 0 : -ENOMEM;
	}
	flattener.fields = malloc(LTTNG_UST_MAX_FIELDS * sizeof(*flattener.fields));
	flattener.names = calloc(LTTNG_UST_MAX_FIELDS, sizeof(*flattener.names));
	if (flattener.fields && flattener.names)
		error = flatten(&flattener, flat);
	for (uint32_t i = 0; i < flattener.count; i++)
		free(flattener.names[i]);
	free(flattener.names);
	free(flattener.fields);
	return error;
}
