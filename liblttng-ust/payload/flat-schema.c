/* Declares an event without structs, as lttng-sessiond needs it. doc/filters.md has the rules. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/schema.h"
#include "liblttng-ust/payload/layout.h"

/* Leaves room for the `_NAME_length` that a sequence brings along. */
#define MAX_FLAT_NAME (LTTNG_UST_MAX_NAME_LENGTH - (int)(sizeof("__length") - 1))
#define MAX_SUFFIX ((int)sizeof("_4294967295") - 1)

struct flattener {
	const struct lttng_ust_schema_event *schema;
	struct lttng_ust_schema_field *fields;
	char **names; /* those that had to be made up */
	uint32_t count;
	uint32_t next_suffix;
};

/* A name under construction, cut short where it would be too long. */
struct name {
	char text[MAX_FLAT_NAME + 1];
};

static struct name join(const struct name *outer, const char *inner)
{
	struct name name = *outer;
	size_t length = strlen(name.text);

	if (length && length < MAX_FLAT_NAME)
		name.text[length++] = '_';
	for (; *inner && length < MAX_FLAT_NAME; inner++)
		name.text[length++] = *inner;
	name.text[length] = '\0';
	return name;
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
static int add(struct flattener *flat, struct lttng_ust_schema_field field, const struct name *name)
{
	struct name unique;

	if (flat->count == LTTNG_UST_MAX_FIELDS)
		return -E2BIG;
	if (name) {
		unique = *name;
		field.name = unique.text;
		while (clashes(&field, flat->schema->fields, flat->schema->field_count) ||
		       clashes(&field, flat->fields, flat->count))
			snprintf(unique.text, sizeof(unique.text), "%.*s_%u",
				 MAX_FLAT_NAME - MAX_SUFFIX, name->text, flat->next_suffix++);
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
		.flags = member->flags & ~LTTNG_UST_FLAG_TEXT,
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
		      const struct name *name, bool in_table)
{
	const struct lttng_ust_schema_field length = {.kind = LTTNG_UST_KIND_INTEGER,
						      .size = sequence->length_size};
	const struct name length_name = join(name, "length");

	return add(flat, in_table ? column_of(&length) : length, &length_name);
}

static int add_field(struct flattener *flat, const struct lttng_ust_schema_field *field,
		     const struct name *outer, bool in_table);

static int add_members(struct flattener *flat, const struct lttng_ust_schema_struct *structure,
		       const struct name *name, bool in_table)
{
	int error = 0;

	for (uint32_t i = 0; i < structure->field_count && !error; i++)
		error = add_field(flat, &structure->fields[i], name, in_table);
	return error;
}

static int add_unrolled(struct flattener *flat, const struct lttng_ust_schema_field *array,
			const struct name *name)
{
	int error = 0;

	for (uint32_t i = 0; i < array->count && !error; i++) {
		char index[MAX_SUFFIX];
		struct name element;

		snprintf(index, sizeof(index), "%u", i);
		element = join(name, index);
		error = add_members(flat, array->structure, &element, false);
	}
	return error;
}

static int add_field(struct flattener *flat, const struct lttng_ust_schema_field *field,
		     const struct name *outer, bool in_table)
{
	const struct name name = join(outer, field->name);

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
	in_table = in_table || layout_has_columns(field);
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
	int error = add_members(flat, &top, &(struct name){""}, false);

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
