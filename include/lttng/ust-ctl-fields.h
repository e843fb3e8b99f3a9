/*
 * How liblttng-ust-ctl describes fields to a session daemon. Include <lttng/ust-ctl.h> instead.
 *
 * Contract: compiled into daemons. Names, numbers and layouts never change.
 *
 * An event's fields are a flat array of records. A record of a "nestable" type is followed by
 * the records of its parts.
 */
#ifndef LTTNG_UST_CTL_FIELDS_H
#define LTTNG_UST_CTL_FIELDS_H

#include <lttng/ust-abi.h>

/* Spare bytes in the structs below. */
#define LTTNG_UST_CTL_UST_BASIC_TYPE_PADDING 296
#define LTTNG_UST_CTL_UST_ENUM_ENTRY_PADDING 32
#define LTTNG_UST_CTL_UST_ENUM_VALUE_PADDING 15
#define LTTNG_UST_CTL_UST_FIELD_PADDING 28
#define LTTNG_UST_CTL_UST_FLOAT_TYPE_PADDING 24
#define LTTNG_UST_CTL_UST_INTEGER_TYPE_PADDING 24
#define LTTNG_UST_CTL_UST_TYPE_PADDING 592

enum lttng_ust_ctl_abstract_types {
	lttng_ust_ctl_atype_integer = 0,
	lttng_ust_ctl_atype_string = 4,
	lttng_ust_ctl_atype_float = 5,
	lttng_ust_ctl_atype_enum_nestable = 8,      /* then its integer */
	lttng_ust_ctl_atype_array_nestable = 9,     /* then its element */
	lttng_ust_ctl_atype_sequence_nestable = 10, /* then its element */
	lttng_ust_ctl_atype_struct_nestable = 11,   /* then its members */
	lttng_ust_ctl_atype_variant_nestable = 12,  /* then its choices */
	NR_LTTNG_UST_CTL_ABSTRACT_TYPES = 13,
	/* Those of `legacy`, which this library never produces. */
	lttng_ust_ctl_atype_enum = 1,
	lttng_ust_ctl_atype_array = 2,
	lttng_ust_ctl_atype_sequence = 3,
	lttng_ust_ctl_atype_variant = 6,
	lttng_ust_ctl_atype_struct = 7
};

enum lttng_ust_ctl_string_encodings {
	lttng_ust_ctl_encode_none,
	lttng_ust_ctl_encode_UTF8,
	lttng_ust_ctl_encode_ASCII,
	NR_LTTNG_UST_CTL_STRING_ENCODINGS
};

/* In these two, sizes and alignments count bits. */
struct lttng_ust_ctl_integer_type {
	uint32_t size, signedness, reverse_byte_order, base;
	int32_t encoding;
	uint16_t alignment;
	char padding[LTTNG_UST_CTL_UST_INTEGER_TYPE_PADDING];
} LTTNG_UST_PACKED;

struct lttng_ust_ctl_float_type {
	uint32_t exp_dig, mant_dig, reverse_byte_order;
	uint16_t alignment;
	char padding[LTTNG_UST_CTL_UST_FLOAT_TYPE_PADDING];
} LTTNG_UST_PACKED;

union _lttng_ust_ctl_basic_type {
	char padding[LTTNG_UST_CTL_UST_BASIC_TYPE_PADDING];
	struct lttng_ust_ctl_float_type _float;
	struct lttng_ust_ctl_integer_type integer;
	struct {
		int32_t encoding;
	} string;
	struct {
		char name[LTTNG_UST_ABI_SYM_NAME_LEN];
		struct lttng_ust_ctl_integer_type container_type;
		uint64_t id;
	} enumeration;
} LTTNG_UST_PACKED;

struct lttng_ust_ctl_basic_type {
	enum lttng_ust_ctl_abstract_types atype;
	union {
		union _lttng_ust_ctl_basic_type basic;
	} u;
} LTTNG_UST_PACKED;

/* The alignment of a nestable type counts bytes, and is always 0 here. */
struct lttng_ust_ctl_type {
	enum lttng_ust_ctl_abstract_types atype;
	union {
		char padding[LTTNG_UST_CTL_UST_TYPE_PADDING];
		struct lttng_ust_ctl_float_type _float;
		struct lttng_ust_ctl_integer_type integer;
		struct {
			uint32_t length, alignment;
		} array_nestable;
		struct {
			char name[LTTNG_UST_ABI_SYM_NAME_LEN];
			uint64_t id; /* as given to lttng_ust_ctl_reply_register_enum() */
		} enum_nestable;
		struct {
			char length_name[LTTNG_UST_ABI_SYM_NAME_LEN]; /* an earlier integer */
			uint32_t alignment;
		} sequence_nestable;
		struct {
			int32_t encoding;
		} string;
		struct {
			uint32_t nr_fields, alignment;
		} struct_nestable;
		struct {
			uint32_t nr_choices;
			char tag_name[LTTNG_UST_ABI_SYM_NAME_LEN]; /* an earlier enumeration */
			uint32_t alignment;
		} variant_nestable;
		union {
			struct {
				uint32_t nr_fields;
			} _struct;
			struct {
				struct lttng_ust_ctl_basic_type elem_type;
				uint32_t length;
			} array;
			union _lttng_ust_ctl_basic_type basic;
			struct {
				struct lttng_ust_ctl_basic_type length_type, elem_type;
			} sequence;
			struct {
				uint32_t nr_choices;
				char tag_name[LTTNG_UST_ABI_SYM_NAME_LEN];
			} variant;
		} legacy;
	} u;
} LTTNG_UST_PACKED;

struct lttng_ust_ctl_field {
	char name[LTTNG_UST_ABI_SYM_NAME_LEN];
	struct lttng_ust_ctl_type type;
	char padding[LTTNG_UST_CTL_UST_FIELD_PADDING];
} LTTNG_UST_PACKED;

enum lttng_ust_ctl_ust_enum_entry_options {
	LTTNG_UST_CTL_UST_ENUM_ENTRY_OPTION_IS_AUTO = 1 /* follows the previous entry */
};

struct lttng_ust_ctl_enum_value {
	uint64_t value;
	uint8_t signedness;
	char padding[LTTNG_UST_CTL_UST_ENUM_VALUE_PADDING];
} LTTNG_UST_PACKED;

struct lttng_ust_ctl_enum_entry {
	struct lttng_ust_ctl_enum_value start;
	struct lttng_ust_ctl_enum_value end; /* inclusive */
	char string[LTTNG_UST_ABI_SYM_NAME_LEN];
	union {
		char padding[LTTNG_UST_CTL_UST_ENUM_ENTRY_PADDING];
		struct {
			uint32_t options;
		} LTTNG_UST_PACKED extra;
	} u;
} LTTNG_UST_PACKED;

#endif
