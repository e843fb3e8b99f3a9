#include "liblttng-ust-ctl/abi/records.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/schema/dynamic.h"
#include "common/schema/labels.h"
#include "common/schema/schema.h"
#include "common/base/utf8.h"
#include "common/wire/fields.h"
#include "liblttng-ust-ctl/abi/generation.h"
#include "liblttng-ust-ctl/abi/spelling.h"

/* A tag takes two records, then come the variant and its choices. */
#define DYNAMIC_RECORDS (3 + DYNAMIC_TAG_COUNT)

/* Types of LTTng-tools 2.16, which take the place of a record's `u`. */
#define FIXED_BLOB ((enum lttng_ust_ctl_abstract_types)13)
#define VARIABLE_BLOB ((enum lttng_ust_ctl_abstract_types)14)

struct fixed_blob {
	uint32_t size;
	char media_type[LTTNG_UST_ABI_SYM_NAME_LEN];
} LTTNG_UST_PACKED;

struct variable_blob {
	char length_name[LTTNG_UST_ABI_SYM_NAME_LEN];
	char media_type[LTTNG_UST_ABI_SYM_NAME_LEN];
};

static size_t most_records(const struct lttng_ust_schema_field *field)
{
	switch (field->kind) {
	case LTTNG_UST_KIND_DYNAMIC:
		return DYNAMIC_RECORDS;
	case LTTNG_UST_KIND_SEQUENCE:
		return 3;
	case LTTNG_UST_KIND_ENUM:
	case LTTNG_UST_KIND_ARRAY:
		return 2;
	default:
		return 1;
	}
}

static struct lttng_ust_ctl_type *add(struct records *records, const char *name,
				      enum lttng_ust_ctl_abstract_types atype)
{
	struct lttng_ust_ctl_field *record = &records->items[records->count++];

	wire_copy_name(record->name, name, sizeof(record->name));
	record->type.atype = atype;
	return &record->type;
}

static void add_integer(struct records *records, const char *name, unsigned int size,
			unsigned int flags)
{
	add(records, name, lttng_ust_ctl_atype_integer)->u.integer =
		(struct lttng_ust_ctl_integer_type){
			.size = size * CHAR_BIT,
			.signedness = !!(flags & LTTNG_UST_FLAG_SIGNED),
			.reverse_byte_order = !!(flags & LTTNG_UST_FLAG_NETWORK),
			.base = flags & LTTNG_UST_FLAG_HEX ? 16 : 10,
			.encoding = flags & LTTNG_UST_FLAG_TEXT && size == 1
					    ? lttng_ust_ctl_encode_UTF8
					    : lttng_ust_ctl_encode_none,
			.alignment = CHAR_BIT};
}

static void add_float(struct records *records, const struct lttng_ust_schema_field *field)
{
	add(records, field->name, lttng_ust_ctl_atype_float)->u._float =
		(struct lttng_ust_ctl_float_type){.exp_dig = field->size == 4 ? 8 : 11,
						  .mant_dig = field->size == 4 ? 24 : 53,
						  .alignment = CHAR_BIT};
}

static const struct known_enum *find_enum(const struct records *records, uint64_t key)
{
	for (size_t i = 0; i < records->enum_count; i++) {
		if (records->enums[i].key == key && records->enums[i].session == records->session)
			return &records->enums[i];
	}
	return NULL;
}

static int add_enum(struct records *records, const char *name,
		    const struct lttng_ust_schema_field *field)
{
	const unsigned int flags = field->flags & ~LTTNG_UST_FLAG_TEXT;
	struct label_walk walk = {.field = field};
	const struct known_enum *known;
	struct lttng_ust_ctl_type *type;

	/* Readers refuse an enum with no label, and the daemon prints no byte order for one. */
	if (flags & LTTNG_UST_FLAG_NETWORK || !label_next(&walk)) {
		add_integer(records, name, field->size, flags);
		return 0;
	}
	known = find_enum(records, wire_enum_key(field));
	if (!known)
		return -EINVAL;
	type = add(records, name, lttng_ust_ctl_atype_enum_nestable);
	wire_copy_name(type->u.enum_nestable.name, field->enumeration->name,
		       sizeof(type->u.enum_nestable.name));
	type->u.enum_nestable.id = known->id;
	add_integer(records, "", field->size, flags);
	return 0;
}

/* To an older daemon a BLOB is the array of bytes that it is made of. */
static bool is_blob(const struct lttng_ust_schema_field *field)
{
	return generation.has_blobs && field_is_blob(field);
}

static void copy_media_type(char *to, const struct lttng_ust_schema_field *field)
{
	wire_copy_name(to, field_media_type(field), LTTNG_UST_ABI_SYM_NAME_LEN);
	records_mend_text(to);
}

static void add_array(struct records *records, const struct lttng_ust_schema_field *field)
{
	if (is_blob(field)) {
		struct fixed_blob *blob =
			(struct fixed_blob *)&add(records, field->name, FIXED_BLOB)->u;

		blob->size = field->count;
		copy_media_type(blob->media_type, field);
		return;
	}
	add(records, field->name, lttng_ust_ctl_atype_array_nestable)->u.array_nestable.length =
		field->count;
	add_integer(records, "", field->size, field->flags);
}

static void add_sequence(struct records *records, const struct lttng_ust_schema_field *field,
			 const char *length)
{
	struct lttng_ust_ctl_type *type;

	add_integer(records, length, field->length_size, 0);
	if (is_blob(field)) {
		struct variable_blob *blob =
			(struct variable_blob *)&add(records, field->name, VARIABLE_BLOB)->u;

		wire_copy_name(blob->length_name, length, sizeof(blob->length_name));
		copy_media_type(blob->media_type, field);
		return;
	}
	type = add(records, field->name, lttng_ust_ctl_atype_sequence_nestable);
	wire_copy_name(type->u.sequence_nestable.length_name, length, LTTNG_UST_ABI_SYM_NAME_LEN);
	add_integer(records, "", field->size, field->flags);
}

static int add_field(struct records *records, const struct lttng_ust_schema_field *field);

static int add_dynamic(struct records *records, const struct lttng_ust_schema_field *field)
{
	char tag[LTTNG_UST_ABI_SYM_NAME_LEN] = {0};
	struct lttng_ust_ctl_type *type;
	int result;

	if ((size_t)snprintf(tag, sizeof(tag), "%s" DYNAMIC_TAG_SUFFIX, field->name) >= sizeof(tag))
		return -ENAMETOOLONG;
	result = add_enum(records, tag, &dynamic_tag_field);
	type = add(records, field->name, lttng_ust_ctl_atype_variant_nestable);
	type->u.variant_nestable.nr_choices = DYNAMIC_TAG_COUNT;
	memcpy(type->u.variant_nestable.tag_name, tag, sizeof(tag));
	add(records, dynamic_choices[DYNAMIC_NONE].name, lttng_ust_ctl_atype_struct_nestable);
	for (size_t i = DYNAMIC_NONE + 1; i < DYNAMIC_TAG_COUNT && !result; i++)
		result = add_field(records, &dynamic_choices[i]);
	return result;
}

static int add_field(struct records *records, const struct lttng_ust_schema_field *field)
{
	switch (field->kind) {
	case LTTNG_UST_KIND_INTEGER:
		add_integer(records, field->name, field->size, field->flags & ~LTTNG_UST_FLAG_TEXT);
		return 0;
	case LTTNG_UST_KIND_FLOAT:
		add_float(records, field);
		return 0;
	case LTTNG_UST_KIND_STRING:
		add(records, field->name, lttng_ust_ctl_atype_string)->u.string.encoding =
			lttng_ust_ctl_encode_UTF8;
		return 0;
	case LTTNG_UST_KIND_ENUM:
		return add_enum(records, field->name, field);
	case LTTNG_UST_KIND_ARRAY:
		add_array(records, field);
		return 0;
	case LTTNG_UST_KIND_DYNAMIC:
		return add_dynamic(records, field);
	default:
		return -EINVAL;
	}
}

static int add_fields(struct records *records, const struct lttng_ust_schema_field *fields,
		      uint32_t count)
{
	struct spelling *spellings = spellings_create(fields, count);
	int result = spellings ? 0 : -ENOMEM;

	for (uint32_t i = 0; i < count && !result; i++) {
		struct lttng_ust_schema_field field = fields[i];

		if (field_is_hidden(&field))
			continue;
		field.name = spellings[i].name;
		if (field.kind == LTTNG_UST_KIND_SEQUENCE)
			add_sequence(records, &field, spellings[i].length);
		else
			result = add_field(records, &field);
	}
	free(spellings);
	return result;
}

int records_from_fields(struct records *records, const struct lttng_ust_schema_field *fields,
			uint32_t count)
{
	size_t capacity = 0;
	int result;

	records->items = NULL;
	records->count = 0;
	for (uint32_t i = 0; i < count; i++)
		capacity += most_records(&fields[i]);
	if (!capacity)
		return 0;
	records->items = calloc(capacity, sizeof(*records->items));
	if (!records->items)
		return -ENOMEM;
	result = add_fields(records, fields, count);
	if (result || !records->count) {
		free(records->items);
		records->items = NULL;
		records->count = 0;
	}
	return result;
}

static bool is_control(char c)
{
	return (unsigned char)c < ' ' || c == 0x7f;
}

void records_mend_text(char *text)
{
	while (generation.needs_utf8 && *text) {
		const size_t length = utf8_length_at(text);

		if (!length)
			*text = '?';
		text += length ?: 1;
	}
}

/* We cannot escape a label: the daemon either does it again, or may be writing JSON. */
static void mend_label(char *label)
{
	records_mend_text(label);
	/* In CTF 2 a label is a JSON key, and Babeltrace 2.1 refuses an empty one. */
	if (generation.needs_utf8 && !*label)
		memcpy(label, "?", sizeof("?"));
	for (; *label; label++) {
		if (is_control(*label) && *label != '\t')
			*label = '?';
		else if (!generation.escapes_labels && strchr("\"\\", *label))
			*label = *label == '"' ? '\'' : '/';
	}
}

int records_from_labels(const struct lttng_ust_schema_field *field,
			struct lttng_ust_ctl_enum_entry **labels, size_t *count)
{
	const bool is_signed = field->flags & LTTNG_UST_FLAG_SIGNED;
	struct label_walk walk = {.field = field};

	*count = 0;
	*labels = calloc(field->enumeration->label_count + 1, sizeof(**labels));
	if (!*labels)
		return -ENOMEM;
	while (label_next(&walk)) {
		struct lttng_ust_ctl_enum_entry *entry = &(*labels)[(*count)++];

		entry->start.value = (uint64_t)walk.first;
		entry->end.value = (uint64_t)walk.last;
		entry->start.signedness = entry->end.signedness = is_signed;
		wire_copy_name(entry->string, walk.text, sizeof(entry->string));
		mend_label(entry->string);
	}
	return 0;
}

char *records_from_uri(const char *uri)
{
	char *quoted = malloc(3 * strlen(uri) + 1);
	char *end = quoted;

	if (!quoted)
		return NULL;
	while (*uri) {
		const size_t length = utf8_length_at(uri);

		if (!length || is_control(*uri) || *uri == '"' || *uri == '\\')
			end += sprintf(end, "%%%02X", (unsigned char)*uri);
		else
			end = mempcpy(end, uri, length);
		uri += length ?: 1;
	}
	*end = '\0';
	return quoted;
}
