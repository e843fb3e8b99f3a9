/* Checking, comparing and copying event schemas. */
#ifndef COMMON_SCHEMA_SCHEMA_H
#define COMMON_SCHEMA_SCHEMA_H

#include <stdbool.h>

#include <lttng/ust-schema.h>

#include "common/base/compiler.h"

static inline bool field_is_hidden(const struct lttng_ust_schema_field *field)
{
	return field->flags & LTTNG_UST_FLAG_HIDDEN;
}

static inline bool field_has_members(const struct lttng_ust_schema_field *field)
{
	return field->kind >= LTTNG_UST_KIND_STRUCT &&
	       field->kind <= LTTNG_UST_KIND_STRUCT_SEQUENCE;
}

static inline bool field_is_sequence(const struct lttng_ust_schema_field *field)
{
	return field->kind == LTTNG_UST_KIND_SEQUENCE ||
	       field->kind == LTTNG_UST_KIND_STRUCT_SEQUENCE;
}

static inline bool field_is_array(const struct lttng_ust_schema_field *field)
{
	return field->kind == LTTNG_UST_KIND_ARRAY || field->kind == LTTNG_UST_KIND_STRUCT_ARRAY;
}

static inline bool field_is_blob(const struct lttng_ust_schema_field *field)
{
	return (field->flags & LTTNG_UST_FLAG_BLOB) && field->size == 1 &&
	       (field->kind == LTTNG_UST_KIND_ARRAY || field->kind == LTTNG_UST_KIND_SEQUENCE);
}

/* Of a BLOB. Empty if it has none. */
static inline const char *field_media_type(const struct lttng_ust_schema_field *field)
{
	return field->enumeration ? (const char *)field->enumeration : "";
}

/* The name of the companion that traces give a sequence, as a format for its own name. */
#define SCHEMA_LENGTH_NAME "_%s_length"

/* Fields of one event, counting a struct's members each time that the struct is used. */
#define SCHEMA_MAX_TOTAL_FIELDS 16384

/*
 * Returns NULL if the schema is within the limits and can be written as CTF, else the reason.
 * Field, struct and enum names are C identifiers. Labels and the URI are any text.
 */
const char *schema_check(const struct lttng_ust_schema_event *schema) MUST_CHECK;

/* The rest take checked schemas. */
uint64_t schema_hash(const struct lttng_ust_schema_event *schema);
bool schema_equal(const struct lttng_ust_schema_event *a, const struct lttng_ust_schema_event *b);
bool schema_struct_equal(const struct lttng_ust_schema_struct *a,
			 const struct lttng_ust_schema_struct *b);
bool schema_enum_equal(const struct lttng_ust_schema_enum *a,
		       const struct lttng_ust_schema_enum *b);

/* A deep copy in one block, for free(). NULL without memory. */
struct lttng_ust_schema_event *schema_copy(const struct lttng_ust_schema_event *schema);

/* Looks inside structs too. */
bool schema_has_hidden(const struct lttng_ust_schema_event *schema);

/* Whether two fields cannot stand side by side in a trace. */
bool schema_names_clash(const struct lttng_ust_schema_field *a,
			const struct lttng_ust_schema_field *b);

#endif
