/* Turning LTTng-UST's event descriptors into schemas. */
#include "liblttng-ust/events/compat/translate.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LAST_LOGLEVEL 14

struct translated_enum {
	struct translated_enum *next;
	const struct lttng_ust_enum_desc *desc;
	struct lttng_ust_schema_enum schema;
	struct lttng_ust_schema_label labels[];
};

/* The event's name follows the fields. */
struct translated_event {
	struct translated_event *next;
	struct lttng_ust_schema_field fields[];
};

static struct lttng_ust_schema_label translate_label(const struct lttng_ust_enum_entry *entry)
{
	if (entry->options & LTTNG_UST_ENUM_ENTRY_OPTION_IS_AUTO)
		return (struct lttng_ust_schema_label){.text = entry->string,
						       .flags = LTTNG_UST_LABEL_AUTO};
	return (struct lttng_ust_schema_label){
		.text = entry->string,
		.first = entry->start.value,
		.last = entry->end.value,
		.flags = (entry->start.signedness ? LTTNG_UST_LABEL_FIRST_SIGNED : 0) |
			 (entry->end.signedness ? LTTNG_UST_LABEL_LAST_SIGNED : 0),
	};
}

static const struct lttng_ust_schema_enum *translate_enum(struct translation *translation,
							  const struct lttng_ust_enum_desc *desc)
{
	struct translated_enum *result;

	for (result = translation->enums; result; result = result->next)
		if (result->desc == desc)
			return &result->schema;
	result = malloc(sizeof(*result) + desc->nr_entries * sizeof(result->labels[0]));
	if (!result)
		return NULL;
	result->next = translation->enums;
	result->desc = desc;
	result->schema =
		(struct lttng_ust_schema_enum){desc->name, result->labels, desc->nr_entries};
	for (unsigned int i = 0; i < desc->nr_entries; i++)
		result->labels[i] = translate_label(desc->entries[i]);
	translation->enums = result;
	return &result->schema;
}

static int translate_integer(const struct lttng_ust_type_common *type,
			     struct lttng_ust_schema_field *field)
{
	const struct lttng_ust_type_integer *integer = (const struct lttng_ust_type_integer *)type;

	if (type->type != lttng_ust_type_integer || integer->size > 64 || integer->size % CHAR_BIT)
		return -EINVAL;
	field->size = integer->size / CHAR_BIT;
	field->flags |= (integer->signedness ? LTTNG_UST_FLAG_SIGNED : 0) |
			(integer->base == 16 ? LTTNG_UST_FLAG_HEX : 0) |
			(integer->reverse_byte_order ? LTTNG_UST_FLAG_NETWORK : 0);
	return 0;
}

static int translate_float(const struct lttng_ust_type_float *type,
			   struct lttng_ust_schema_field *field)
{
	field->kind = LTTNG_UST_KIND_FLOAT;
	field->size = (type->exp_dig + type->mant_dig) / CHAR_BIT;
	return type->mant_dig ? 0 : -EINVAL;
}

static int translate_elements(const struct lttng_ust_type_common *element,
			      enum lttng_ust_string_encoding encoding,
			      struct lttng_ust_schema_field *field)
{
	int result = translate_integer(element, field);

	if (encoding != lttng_ust_string_encoding_none) {
		field->flags |= LTTNG_UST_FLAG_TEXT;
		field->size = 1; /* what the probe writes, whichever type it declares */
	}
	return result;
}

static int translate_blob(enum lttng_ust_kind kind, unsigned long size, const char *media_type,
			  struct lttng_ust_schema_field *field)
{
	field->kind = kind;
	field->size = 1;
	field->flags |= LTTNG_UST_FLAG_BLOB | LTTNG_UST_FLAG_HEX;
	field->count = (uint32_t)size;
	field->enumeration = LTTNG_UST_MEDIA_TYPE(media_type);
	return size > UINT32_MAX ? -EINVAL : 0;
}

static int translate_field(struct translation *translation,
			   const struct lttng_ust_event_field *source,
			   struct lttng_ust_schema_field *field)
{
	const struct lttng_ust_type_common *type = source->type;
	const struct lttng_ust_type_sequence *sequence =
		(const struct lttng_ust_type_sequence *)type;
	const struct lttng_ust_type_array *array = (const struct lttng_ust_type_array *)type;
	const struct lttng_ust_type_enum *labelled = (const struct lttng_ust_type_enum *)type;
	const struct lttng_ust_type_fixed_length_blob *fixed =
		(const struct lttng_ust_type_fixed_length_blob *)type;
	const struct lttng_ust_type_variable_length_blob *variable =
		(const struct lttng_ust_type_variable_length_blob *)type;

	/* LTTng-UST lets a field have no name. */
	field->name = *source->name ? source->name : "_";
	field->flags = source->nowrite ? LTTNG_UST_FLAG_HIDDEN : 0;
	switch (type->type) {
	case lttng_ust_type_integer:
		field->kind = LTTNG_UST_KIND_INTEGER;
		return translate_integer(type, field);
	case lttng_ust_type_float:
		return translate_float((const struct lttng_ust_type_float *)type, field);
	case lttng_ust_type_string:
		field->kind = LTTNG_UST_KIND_STRING;
		return 0;
	case lttng_ust_type_enum:
		field->kind = LTTNG_UST_KIND_ENUM;
		field->enumeration = translate_enum(translation, labelled->desc);
		return field->enumeration ? translate_integer(labelled->container_type, field)
					  : -ENOMEM;
	case lttng_ust_type_array:
		field->kind = LTTNG_UST_KIND_ARRAY;
		field->count = array->length;
		return translate_elements(array->elem_type, array->encoding, field);
	case lttng_ust_type_sequence:
		field->kind = LTTNG_UST_KIND_SEQUENCE;
		return translate_elements(sequence->elem_type, sequence->encoding, field);
	case lttng_ust_type_fixed_length_blob:
		return translate_blob(LTTNG_UST_KIND_ARRAY, fixed->length, fixed->media_type,
				      field);
	case lttng_ust_type_variable_length_blob:
		return translate_blob(LTTNG_UST_KIND_SEQUENCE, 0, variable->media_type, field);
	default:
		return -EINVAL;
	}
}

static bool has_length(const struct lttng_ust_type_common *type)
{
	return type->type == lttng_ust_type_sequence ||
	       type->type == lttng_ust_type_variable_length_blob;
}

/* A descriptor lists a sequence's length as a field of its own. A schema does not. */
static int translate_fields(struct translation *translation,
			    const struct lttng_ust_tracepoint_class *class,
			    struct lttng_ust_schema_field *fields, uint32_t *count)
{
	struct lttng_ust_schema_field *field = fields;

	for (size_t i = 0; i < class->nr_fields; i++, field++) {
		int result;

		if (i + 1 < class->nr_fields && has_length(class->fields[i + 1]->type)) {
			if (translate_integer(class->fields[i++]->type, field) < 0)
				return -EINVAL;
			field->length_size = field->size;
		}
		result = translate_field(translation, class->fields[i], field);
		if (result < 0)
			return result;
	}
	*count = (uint32_t)(field - fields);
	return 0;
}

static int32_t translate_loglevel(const struct lttng_ust_event_desc *desc)
{
	int level =
		desc->loglevel && *desc->loglevel ? **desc->loglevel : LTTNG_UST_DEFAULT_LOGLEVEL;

	return level < 0 ? 0 : level > LAST_LOGLEVEL ? LAST_LOGLEVEL : level;
}

int translate_event(struct translation *translation, const char *provider_name,
		    const struct lttng_ust_event_desc *desc, struct lttng_ust_schema_event *schema)
{
	size_t field_room = desc->tp_class->nr_fields;
	size_t name_size = strlen(provider_name) + strlen(desc->event_name) + sizeof(":");
	struct translated_event *event =
		calloc(1, sizeof(*event) + field_room * sizeof(event->fields[0]) + name_size);
	char *name;

	if (!event)
		return -ENOMEM;
	event->next = translation->events;
	translation->events = event;
	name = (char *)&event->fields[field_room];
	snprintf(name, name_size, "%s:%s", provider_name, desc->event_name);
	*schema = (struct lttng_ust_schema_event){
		.name = name,
		.fields = event->fields,
		.loglevel = translate_loglevel(desc),
		.model_uri = desc->model_emf_uri ? *desc->model_emf_uri : NULL,
	};
	return translate_fields(translation, desc->tp_class, event->fields, &schema->field_count);
}

void translation_fini(struct translation *translation)
{
	for (struct translated_enum *item = translation->enums, *next; item; item = next) {
		next = item->next;
		free(item);
	}
	for (struct translated_event *item = translation->events, *next; item; item = next) {
		next = item->next;
		free(item);
	}
}
