#include "common/schema/schema.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/table.h"
#include "common/ctf/names.h"

static bool is_integer_size(unsigned int size)
{
	return size == 1 || size == 2 || size == 4 || size == 8;
}

/* Bytes above ASCII may be in a C identifier, but not in a CTF one. */
static bool is_identifier(const char *name)
{
	size_t length = 0;

	if (!name)
		return false;
	for (char c; (c = name[length]); length++) {
		if (!ctf_is_word_character(c))
			return false;
	}
	return length > 0 && length <= LTTNG_UST_MAX_NAME_LENGTH;
}

/* lttng-sessiond prints it between quotes, unescaped. */
static bool is_quotable(const char *text, size_t limit)
{
	size_t length = 0;

	for (unsigned char c; (c = (unsigned char)text[length]); length++) {
		if (c < ' ' || c == 0x7f || c == '"' || c == '\\' || length == limit)
			return false;
	}
	return true;
}

static const char *check_enum(const struct lttng_ust_schema_enum *enumeration)
{
	if (!enumeration || !is_identifier(enumeration->name))
		return "an enum has no valid name";
	if (enumeration->label_count > LTTNG_UST_MAX_ENUM_ENTRIES)
		return "an enum has more than 16384 entries";
	if (enumeration->label_count && !enumeration->labels)
		return "an enum's entries are missing";
	for (uint32_t i = 0; i < enumeration->label_count; i++) {
		const char *text = enumeration->labels[i].text;

		if (!text || strlen(text) > LTTNG_UST_MAX_NAME_LENGTH)
			return "an enum's label is missing or longer than 255 bytes";
	}
	return NULL;
}

static const char *check_fields(const struct lttng_ust_schema_field *fields, uint32_t count,
				unsigned int depth, size_t *total);

static const char *check_type(const struct lttng_ust_schema_field *field, unsigned int depth,
			      size_t *total)
{
	if (field_is_sequence(field) && !is_integer_size(field->length_size))
		return "a sequence's length is not of 1, 2, 4 or 8 bytes";

	if (field_is_blob(field) && strlen(field_media_type(field)) > LTTNG_UST_MAX_NAME_LENGTH)
		return "a media type is longer than 255 bytes";

	switch (field->kind) {
	case LTTNG_UST_KIND_INTEGER:
	case LTTNG_UST_KIND_ENUM:
	case LTTNG_UST_KIND_ARRAY:
	case LTTNG_UST_KIND_SEQUENCE:
		if (!is_integer_size(field->size))
			return "an integer is not of 1, 2, 4 or 8 bytes";
		return field->kind == LTTNG_UST_KIND_ENUM ? check_enum(field->enumeration) : NULL;
	case LTTNG_UST_KIND_FLOAT:
		return field->size == 4 || field->size == 8 ? NULL
							    : "a float is not of 4 or 8 bytes";
	case LTTNG_UST_KIND_STRING:
		return NULL;
	case LTTNG_UST_KIND_STRUCT:
	case LTTNG_UST_KIND_STRUCT_ARRAY:
	case LTTNG_UST_KIND_STRUCT_SEQUENCE:
		if (!field->structure || !is_identifier(field->structure->name))
			return "a struct has no valid name";
		if (depth == LTTNG_UST_MAX_NESTING)
			return "structs nest more than 16 deep";
		return check_fields(field->structure->fields, field->structure->field_count,
				    depth + 1, total);
	default:
		return "a field is of an unknown kind";
	}
}

/* Traces give a sequence `x` a companion, `_x_length`. */
static bool is_length_of(const char *name, const struct lttng_ust_schema_field *field)
{
	size_t length;

	if (name[0] != '_' || !field_is_sequence(field))
		return false;
	length = strlen(field->name);
	return !strncmp(name + 1, field->name, length) && !strcmp(name + 1 + length, "_length");
}

bool schema_names_clash(const struct lttng_ust_schema_field *a,
			const struct lttng_ust_schema_field *b)
{
	if ((a->flags | b->flags) & LTTNG_UST_FLAG_HIDDEN)
		return false;
	return !strcmp(a->name, b->name) || is_length_of(a->name, b) || is_length_of(b->name, a);
}

static const char *check_fields(const struct lttng_ust_schema_field *fields, uint32_t count,
				unsigned int depth, size_t *total)
{
	if (count > LTTNG_UST_MAX_FIELDS)
		return "it has more than 1024 fields";
	*total += count;
	if (*total > SCHEMA_MAX_TOTAL_FIELDS)
		return "it has more than 16384 fields, counting those of its structs";
	if (count && !fields)
		return "its fields are missing";
	for (uint32_t i = 0; i < count; i++) {
		const char *reason;

		if (!is_identifier(fields[i].name))
			return "a field's name is not 1 to 255 letters, digits and underscores";
		reason = check_type(&fields[i], depth, total);
		if (reason)
			return reason;
		for (uint32_t j = 0; j < i; j++) {
			if (schema_names_clash(&fields[i], &fields[j]))
				return "two fields have one name";
		}
	}
	return NULL;
}

const char *schema_check(const struct lttng_ust_schema_event *schema)
{
	size_t total = 0;

	if (!schema->name || !schema->name[0] ||
	    !is_quotable(schema->name, LTTNG_UST_MAX_NAME_LENGTH))
		return "its name is empty, longer than 255 bytes, or holds a quote, a backslash "
		       "or a control character";
	if (schema->loglevel < 0 || schema->loglevel > 14)
		return "its log level is not from 0 to 14";
	if (schema->model_uri && strlen(schema->model_uri) > LTTNG_UST_MAX_URI_LENGTH)
		return "its model URI is longer than 16383 bytes";
	return check_fields(schema->fields, schema->field_count, 0, &total);
}

uint64_t schema_hash(const struct lttng_ust_schema_event *schema)
{
	uint64_t hash = table_hash_text(0, schema->name);

	for (uint32_t i = 0; i < schema->field_count; i++)
		hash = table_hash_text(hash + schema->fields[i].kind, schema->fields[i].name);
	return hash;
}

bool schema_enum_equal(const struct lttng_ust_schema_enum *a, const struct lttng_ust_schema_enum *b)
{
	if (strcmp(a->name, b->name) != 0 || a->label_count != b->label_count)
		return false;
	for (uint32_t i = 0; i < a->label_count; i++) {
		const struct lttng_ust_schema_label *x = &a->labels[i], *y = &b->labels[i];

		if (x->first != y->first || x->last != y->last || x->flags != y->flags ||
		    strcmp(x->text, y->text) != 0)
			return false;
	}
	return true;
}

static bool fields_equal(const struct lttng_ust_schema_field *a,
			 const struct lttng_ust_schema_field *b, uint32_t count)
{
	for (; count; count--, a++, b++) {
		if (a->kind != b->kind || a->size != b->size || a->length_size != b->length_size ||
		    a->flags != b->flags || a->count != b->count || strcmp(a->name, b->name) != 0)
			return false;
		if (a->kind == LTTNG_UST_KIND_ENUM &&
		    !schema_enum_equal(a->enumeration, b->enumeration))
			return false;
		if (field_is_blob(a) && strcmp(field_media_type(a), field_media_type(b)) != 0)
			return false;
		if (field_has_members(a) && !schema_struct_equal(a->structure, b->structure))
			return false;
	}
	return true;
}

bool schema_struct_equal(const struct lttng_ust_schema_struct *a,
			 const struct lttng_ust_schema_struct *b)
{
	return !strcmp(a->name, b->name) && a->field_count == b->field_count &&
	       fields_equal(a->fields, b->fields, a->field_count);
}

bool schema_equal(const struct lttng_ust_schema_event *a, const struct lttng_ust_schema_event *b)
{
	return !strcmp(a->name, b->name) && a->loglevel == b->loglevel &&
	       !strcmp(a->model_uri ? a->model_uri : "", b->model_uri ? b->model_uri : "") &&
	       a->field_count == b->field_count &&
	       fields_equal(a->fields, b->fields, a->field_count);
}

/* A copy runs twice: without a base to measure, then with one to fill. */
struct block {
	char *base;
	size_t used;
};

static void *block_add(struct block *block, const void *source, size_t size)
{
	char *place = block->base ? block->base + block->used : NULL;

	block->used += (size + alignof(uint64_t) - 1) & ~(alignof(uint64_t) - 1);
	if (place && size)
		memcpy(place, source, size);
	return place;
}

static const char *copy_text(struct block *block, const char *text)
{
	return text ? block_add(block, text, strlen(text) + 1) : NULL;
}

static const struct lttng_ust_schema_enum *copy_enum(struct block *block,
						     const struct lttng_ust_schema_enum *source)
{
	struct lttng_ust_schema_label *labels =
		block_add(block, source->labels, source->label_count * sizeof(*labels));
	const struct lttng_ust_schema_enum copy = {copy_text(block, source->name), labels,
						   source->label_count};

	for (uint32_t i = 0; i < source->label_count; i++) {
		const char *text = copy_text(block, source->labels[i].text);

		if (labels)
			labels[i].text = text;
	}
	return block_add(block, &copy, sizeof(copy));
}

static const struct lttng_ust_schema_field *
copy_fields(struct block *block, const struct lttng_ust_schema_field *source, uint32_t count)
{
	struct lttng_ust_schema_field *fields = block_add(block, source, count * sizeof(*fields));

	for (uint32_t i = 0; i < count; i++) {
		struct lttng_ust_schema_field field = source[i];

		field.name = copy_text(block, field.name);
		field.enumeration = field.kind == LTTNG_UST_KIND_ENUM
					    ? copy_enum(block, field.enumeration)
					    : NULL;
		if (field_is_blob(&field))
			field.enumeration = LTTNG_UST_MEDIA_TYPE(
				copy_text(block, field_media_type(&source[i])));
		field.structure = NULL;
		if (field_has_members(&field)) {
			struct lttng_ust_schema_struct inner = *source[i].structure;

			inner.name = copy_text(block, inner.name);
			inner.fields = copy_fields(block, inner.fields, inner.field_count);
			field.structure = block_add(block, &inner, sizeof(inner));
		}
		if (fields)
			fields[i] = field;
	}
	return fields;
}

static struct lttng_ust_schema_event copy_event(struct block *block,
						const struct lttng_ust_schema_event *source)
{
	struct lttng_ust_schema_event copy = *source;

	block->used = sizeof(copy);
	copy.name = copy_text(block, source->name);
	copy.model_uri = copy_text(block, source->model_uri);
	copy.fields = copy_fields(block, source->fields, source->field_count);
	return copy;
}

struct lttng_ust_schema_event *schema_copy(const struct lttng_ust_schema_event *schema)
{
	struct block block = {0};
	struct lttng_ust_schema_event *copy;

	copy_event(&block, schema);
	copy = malloc(block.used);
	if (!copy)
		return NULL;
	block.base = (char *)copy;
	*copy = copy_event(&block, schema);
	return copy;
}

static bool any_hidden(const struct lttng_ust_schema_field *fields, uint32_t count)
{
	for (const struct lttng_ust_schema_field *field = fields; count; count--, field++) {
		if ((field->flags & LTTNG_UST_FLAG_HIDDEN) ||
		    (field_has_members(field) &&
		     any_hidden(field->structure->fields, field->structure->field_count)))
			return true;
	}
	return false;
}

bool schema_has_hidden(const struct lttng_ust_schema_event *schema)
{
	return any_hidden(schema->fields, schema->field_count);
}
