/*
 * What an event looks like: its fields, their types, and the bytes they occupy.
 *
 * Contract: compiled into applications. These layouts never change.
 *
 * A payload is its fields in order, in the host's byte order, with no padding.
 */
#ifndef LTTNG_UST_SCHEMA_H
#define LTTNG_UST_SCHEMA_H

#include <stddef.h>
#include <stdint.h>

/* Limits. Whatever exceeds one is refused when it is declared. */
#define LTTNG_UST_MAX_NAME_LENGTH 255 /* of "provider:event", a field, a type or a label */
#define LTTNG_UST_MAX_FIELDS 1024     /* of one event or one struct */
#define LTTNG_UST_MAX_NESTING 16      /* structs within structs */
#define LTTNG_UST_MAX_ENUM_ENTRIES 16384
#define LTTNG_UST_MAX_URI_LENGTH 16383

enum lttng_ust_kind {
	LTTNG_UST_KIND_INTEGER,         /* `size` bytes: 1, 2, 4 or 8 */
	LTTNG_UST_KIND_FLOAT,           /* `size` bytes: 4 or 8 */
	LTTNG_UST_KIND_STRING,          /* bytes up to and with a NUL */
	LTTNG_UST_KIND_ENUM,            /* an integer, labelled by `enumeration` */
	LTTNG_UST_KIND_ARRAY,           /* `count` integers of `size` bytes */
	LTTNG_UST_KIND_SEQUENCE,        /* a count of `length_size` bytes, then integers */
	LTTNG_UST_KIND_STRUCT,          /* the fields of `structure` */
	LTTNG_UST_KIND_STRUCT_ARRAY,    /* `count` of those */
	LTTNG_UST_KIND_STRUCT_SEQUENCE, /* a count of `length_size` bytes, then structs */
	LTTNG_UST_KIND_DYNAMIC /* application contexts only: a one-byte tag, then a value */
};

/* The first four describe an integer, or the elements of an array or sequence. */
enum lttng_ust_flag {
	LTTNG_UST_FLAG_SIGNED = 1,
	LTTNG_UST_FLAG_HEX = 2,
	LTTNG_UST_FLAG_NETWORK = 4, /* the bytes are big-endian */
	LTTNG_UST_FLAG_TEXT = 8,    /* UTF-8, padded with NULs */
	LTTNG_UST_FLAG_HIDDEN = 16, /* seen by filters and captures, absent from traces */
	LTTNG_UST_FLAG_BLOB = 32    /* an array or sequence of bytes that belong together */
};

enum lttng_ust_label_flag {
	LTTNG_UST_LABEL_FIRST_SIGNED = 1,
	LTTNG_UST_LABEL_LAST_SIGNED = 2,
	LTTNG_UST_LABEL_AUTO = 4 /* one more than the previous entry's last, or 0 */
};

struct lttng_ust_schema_label {
	const char *text;
	uint64_t first;
	uint64_t last; /* inclusive */
	uint32_t flags;
};

struct lttng_ust_schema_enum {
	const char *name; /* "provider_name" */
	const struct lttng_ust_schema_label *labels;
	uint32_t label_count;
};

struct lttng_ust_schema_struct;

struct lttng_ust_schema_field {
	const char *name;
	uint8_t kind; /* enum lttng_ust_kind */
	uint8_t size;
	uint8_t length_size;
	uint8_t flags; /* enum lttng_ust_flag */
	uint32_t count;
	const struct lttng_ust_schema_enum *enumeration;
	const struct lttng_ust_schema_struct *structure;
};

/* A BLOB has no labels, so `enumeration` holds its media type: this, of a text or of NULL. */
#define LTTNG_UST_MEDIA_TYPE(text) ((const struct lttng_ust_schema_enum *)(const void *)(text))

struct lttng_ust_schema_struct {
	const char *name; /* "provider_name" */
	const struct lttng_ust_schema_field *fields;
	uint32_t field_count;
};

struct lttng_ust_schema_event {
	const char *name; /* "provider:event" */
	const struct lttng_ust_schema_field *fields;
	uint32_t field_count;
	int32_t loglevel;      /* 0 to 14 */
	const char *model_uri; /* or NULL */
};

/* The level of an event that declares none. */
#define LTTNG_UST_DEFAULT_LOGLEVEL 13

#endif
