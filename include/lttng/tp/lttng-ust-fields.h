/*
 * The field macros. Each reduces to one tuple, `(kind, name, flags, ...)`, so that a list of fields
 * is a run of tuples, which lttng-ust-layout.h turns into checks, descriptions and code.
 *
 * Contract: the macros that lttng-ust(3) lists.
 */
#ifndef LTTNG_UST_TP_FIELDS_H
#define LTTNG_UST_TP_FIELDS_H

#include <lttng/tp/lttng-ust-arguments.h>
#include <lttng/ust-api-compat.h>
#include <lttng/ust-schema.h>
#include <lttng/ust-utils.h>

#define LTTNG_UST_TP_FIELDS(...) __VA_ARGS__
#define LTTNG_UST_TP_ENUM_VALUES(...) __VA_ARGS__

#define lttng_ust_field_integer(type, name, value) (LTTNG_UST__INTEGER, name, 0, type, (value))
#define lttng_ust_field_integer_hex(type, name, value) \
	(LTTNG_UST__INTEGER, name, LTTNG_UST_FLAG_HEX, type, (value))
#define lttng_ust_field_integer_network(type, name, value) \
	(LTTNG_UST__INTEGER, name, LTTNG_UST_FLAG_NETWORK, type, (value))
#define lttng_ust_field_integer_network_hex(type, name, value) \
	(LTTNG_UST__INTEGER, name, LTTNG_UST_FLAG_NETWORK | LTTNG_UST_FLAG_HEX, type, (value))
#define lttng_ust_field_integer_nowrite(type, name, value) \
	(LTTNG_UST__INTEGER, name, LTTNG_UST_FLAG_HIDDEN, type, (value))

#define lttng_ust_field_float(type, name, value) (LTTNG_UST__FLOAT, name, 0, type, (value))
#define lttng_ust_field_float_nowrite(type, name, value) \
	(LTTNG_UST__FLOAT, name, LTTNG_UST_FLAG_HIDDEN, type, (value))

#define lttng_ust_field_string(name, value) (LTTNG_UST__STRING, name, 0, (value))
#define lttng_ust_field_string_nowrite(name, value) \
	(LTTNG_UST__STRING, name, LTTNG_UST_FLAG_HIDDEN, (value))

#define lttng_ust_field_enum(provider, labels, type, name, value) \
	(LTTNG_UST__ENUM, name, 0, type, (value), \
	 LTTNG_UST__ID(lttng_ust_enum___, provider, labels))
#define lttng_ust_field_enum_nowrite(provider, labels, type, name, value) \
	(LTTNG_UST__ENUM, name, LTTNG_UST_FLAG_HIDDEN, type, (value), \
	 LTTNG_UST__ID(lttng_ust_enum___, provider, labels))

#define lttng_ust_field_array(type, name, elements, count) \
	(LTTNG_UST__ARRAY, name, 0, type, (elements), (count))
#define lttng_ust_field_array_hex(type, name, elements, count) \
	(LTTNG_UST__ARRAY, name, LTTNG_UST_FLAG_HEX, type, (elements), (count))
#define lttng_ust_field_array_network(type, name, elements, count) \
	(LTTNG_UST__ARRAY, name, LTTNG_UST_FLAG_NETWORK, type, (elements), (count))
#define lttng_ust_field_array_network_hex(type, name, elements, count) \
	(LTTNG_UST__ARRAY, name, LTTNG_UST_FLAG_NETWORK | LTTNG_UST_FLAG_HEX, type, (elements), \
	 (count))
#define lttng_ust_field_array_text(type, name, elements, count) \
	(LTTNG_UST__ARRAY, name, LTTNG_UST_FLAG_TEXT, type, (elements), (count))
#define lttng_ust_field_array_nowrite(type, name, elements, count) \
	(LTTNG_UST__ARRAY, name, LTTNG_UST_FLAG_HIDDEN, type, (elements), (count))
#define lttng_ust_field_array_nowrite_hex(type, name, elements, count) \
	(LTTNG_UST__ARRAY, name, LTTNG_UST_FLAG_HEX | LTTNG_UST_FLAG_HIDDEN, type, (elements), \
	 (count))
#define lttng_ust_field_array_network_nowrite(type, name, elements, count) \
	(LTTNG_UST__ARRAY, name, LTTNG_UST_FLAG_NETWORK | LTTNG_UST_FLAG_HIDDEN, type, (elements), \
	 (count))
#define lttng_ust_field_array_network_nowrite_hex(type, name, elements, count) \
	(LTTNG_UST__ARRAY, name, \
	 LTTNG_UST_FLAG_NETWORK | LTTNG_UST_FLAG_HEX | LTTNG_UST_FLAG_HIDDEN, type, (elements), \
	 (count))
#define lttng_ust_field_array_text_nowrite(type, name, elements, count) \
	(LTTNG_UST__ARRAY, name, LTTNG_UST_FLAG_TEXT | LTTNG_UST_FLAG_HIDDEN, type, (elements), \
	 (count))

#define lttng_ust_field_sequence(type, name, elements, count_type, count) \
	(LTTNG_UST__SEQUENCE, name, 0, type, (elements), count_type, (count))
#define lttng_ust_field_sequence_hex(type, name, elements, count_type, count) \
	(LTTNG_UST__SEQUENCE, name, LTTNG_UST_FLAG_HEX, type, (elements), count_type, (count))
#define lttng_ust_field_sequence_network(type, name, elements, count_type, count) \
	(LTTNG_UST__SEQUENCE, name, LTTNG_UST_FLAG_NETWORK, type, (elements), count_type, (count))
#define lttng_ust_field_sequence_network_hex(type, name, elements, count_type, count) \
	(LTTNG_UST__SEQUENCE, name, LTTNG_UST_FLAG_NETWORK | LTTNG_UST_FLAG_HEX, type, (elements), \
	 count_type, (count))
#define lttng_ust_field_sequence_text(type, name, elements, count_type, count) \
	(LTTNG_UST__SEQUENCE, name, LTTNG_UST_FLAG_TEXT, type, (elements), count_type, (count))
#define lttng_ust_field_sequence_nowrite(type, name, elements, count_type, count) \
	(LTTNG_UST__SEQUENCE, name, LTTNG_UST_FLAG_HIDDEN, type, (elements), count_type, (count))
#define lttng_ust_field_sequence_nowrite_hex(type, name, elements, count_type, count) \
	(LTTNG_UST__SEQUENCE, name, LTTNG_UST_FLAG_HEX | LTTNG_UST_FLAG_HIDDEN, type, (elements), \
	 count_type, (count))
#define lttng_ust_field_sequence_network_nowrite(type, name, elements, count_type, count) \
	(LTTNG_UST__SEQUENCE, name, LTTNG_UST_FLAG_NETWORK | LTTNG_UST_FLAG_HIDDEN, type, \
	 (elements), count_type, (count))
#define lttng_ust_field_sequence_network_nowrite_hex(type, name, elements, count_type, count) \
	(LTTNG_UST__SEQUENCE, name, \
	 LTTNG_UST_FLAG_NETWORK | LTTNG_UST_FLAG_HEX | LTTNG_UST_FLAG_HIDDEN, type, (elements), \
	 count_type, (count))
#define lttng_ust_field_sequence_text_nowrite(type, name, elements, count_type, count) \
	(LTTNG_UST__SEQUENCE, name, LTTNG_UST_FLAG_TEXT | LTTNG_UST_FLAG_HIDDEN, type, (elements), \
	 count_type, (count))

/* Bytes that belong together. The media type is a string literal, or NULL. */
#define lttng_ust_field_fixed_length_blob(name, bytes, size, media_type) \
	(LTTNG_UST__FIXED_BLOB, name, 0, (bytes), (size), (media_type))
#define lttng_ust_field_fixed_length_blob_nowrite(name, bytes, size, media_type) \
	(LTTNG_UST__FIXED_BLOB, name, LTTNG_UST_FLAG_HIDDEN, (bytes), (size), (media_type))
#define lttng_ust_field_variable_length_blob(name, bytes, size_type, size, media_type) \
	(LTTNG_UST__VARIABLE_BLOB, name, 0, (bytes), size_type, (size), (media_type))
#define lttng_ust_field_variable_length_blob_nowrite(name, bytes, size_type, size, media_type) \
	(LTTNG_UST__VARIABLE_BLOB, name, LTTNG_UST_FLAG_HIDDEN, (bytes), size_type, (size), \
	 (media_type))

/* After the struct's name come the field's name and the struct's arguments. */
#define lttng_ust_field_struct(provider, structure, ...) \
	(LTTNG_UST__STRUCT, LTTNG_UST__FIRST(__VA_ARGS__, ~), 0, \
	 LTTNG_UST__ID(lttng_ust_struct___, provider, structure), \
	 (LTTNG_UST__COMMA_REST(__VA_ARGS__)))
#define lttng_ust_field_struct_array(provider, structure, name, elements, count) \
	(LTTNG_UST__STRUCT_ARRAY, name, 0, \
	 LTTNG_UST__ID(lttng_ust_struct___, provider, structure), (elements), (count))
#define lttng_ust_field_struct_sequence(provider, structure, name, elements, count_type, count) \
	(LTTNG_UST__STRUCT_SEQUENCE, name, 0, \
	 LTTNG_UST__ID(lttng_ust_struct___, provider, structure), (elements), count_type, (count))

#define lttng_ust_field_unused(value) (LTTNG_UST__UNUSED, ~, 0, (value))
#define lttng_ust_field_unused_nowrite(value) lttng_ust_field_unused(value)

/* An enumeration's entries are `(text, first, last, flags)`. */
#define lttng_ust_field_enum_auto(text) (text, 0, 0, LTTNG_UST_LABEL_AUTO)
#define lttng_ust_field_enum_value(text, value) lttng_ust_field_enum_range(text, value, value)
#define lttng_ust_field_enum_range(text, first, last) \
	(text, first, last, \
	 lttng_ust_is_signed_type(__typeof__(first)) * LTTNG_UST_LABEL_FIRST_SIGNED | \
		 lttng_ust_is_signed_type(__typeof__(last)) * LTTNG_UST_LABEL_LAST_SIGNED)

#define LTTNG_UST__ID(prefix, provider, name) prefix##provider##___##name

#if LTTNG_UST_COMPAT_API(0)
#define TP_FIELDS(...) __VA_ARGS__
#define TP_ENUM_VALUES(...) __VA_ARGS__
#define ctf_integer(...) lttng_ust_field_integer(__VA_ARGS__)
#define ctf_integer_hex(...) lttng_ust_field_integer_hex(__VA_ARGS__)
#define ctf_integer_network(...) lttng_ust_field_integer_network(__VA_ARGS__)
#define ctf_integer_network_hex(...) lttng_ust_field_integer_network_hex(__VA_ARGS__)
#define ctf_integer_nowrite(...) lttng_ust_field_integer_nowrite(__VA_ARGS__)
#define ctf_float(...) lttng_ust_field_float(__VA_ARGS__)
#define ctf_float_nowrite(...) lttng_ust_field_float_nowrite(__VA_ARGS__)
#define ctf_string(...) lttng_ust_field_string(__VA_ARGS__)
#define ctf_string_nowrite(...) lttng_ust_field_string_nowrite(__VA_ARGS__)
#define ctf_enum(...) lttng_ust_field_enum(__VA_ARGS__)
#define ctf_enum_nowrite(...) lttng_ust_field_enum_nowrite(__VA_ARGS__)
#define ctf_array(...) lttng_ust_field_array(__VA_ARGS__)
#define ctf_array_hex(...) lttng_ust_field_array_hex(__VA_ARGS__)
#define ctf_array_network(...) lttng_ust_field_array_network(__VA_ARGS__)
#define ctf_array_network_hex(...) lttng_ust_field_array_network_hex(__VA_ARGS__)
#define ctf_array_text(...) lttng_ust_field_array_text(__VA_ARGS__)
#define ctf_array_nowrite(...) lttng_ust_field_array_nowrite(__VA_ARGS__)
#define ctf_array_nowrite_hex(...) lttng_ust_field_array_nowrite_hex(__VA_ARGS__)
#define ctf_array_network_nowrite(...) lttng_ust_field_array_network_nowrite(__VA_ARGS__)
#define ctf_array_network_nowrite_hex(...) lttng_ust_field_array_network_nowrite_hex(__VA_ARGS__)
#define ctf_array_text_nowrite(...) lttng_ust_field_array_text_nowrite(__VA_ARGS__)
#define ctf_sequence(...) lttng_ust_field_sequence(__VA_ARGS__)
#define ctf_sequence_hex(...) lttng_ust_field_sequence_hex(__VA_ARGS__)
#define ctf_sequence_network(...) lttng_ust_field_sequence_network(__VA_ARGS__)
#define ctf_sequence_network_hex(...) lttng_ust_field_sequence_network_hex(__VA_ARGS__)
#define ctf_sequence_text(...) lttng_ust_field_sequence_text(__VA_ARGS__)
#define ctf_sequence_nowrite(...) lttng_ust_field_sequence_nowrite(__VA_ARGS__)
#define ctf_sequence_nowrite_hex(...) lttng_ust_field_sequence_nowrite_hex(__VA_ARGS__)
#define ctf_sequence_network_nowrite(...) lttng_ust_field_sequence_network_nowrite(__VA_ARGS__)
#define ctf_sequence_network_nowrite_hex(...) \
	lttng_ust_field_sequence_network_nowrite_hex(__VA_ARGS__)
#define ctf_sequence_text_nowrite(...) lttng_ust_field_sequence_text_nowrite(__VA_ARGS__)
#define ctf_struct(...) lttng_ust_field_struct(__VA_ARGS__)
#define ctf_struct_array(...) lttng_ust_field_struct_array(__VA_ARGS__)
#define ctf_struct_sequence(...) lttng_ust_field_struct_sequence(__VA_ARGS__)
#define ctf_unused(...) lttng_ust_field_unused(__VA_ARGS__)
#define ctf_unused_nowrite(...) lttng_ust_field_unused_nowrite(__VA_ARGS__)
#define ctf_enum_auto(...) lttng_ust_field_enum_auto(__VA_ARGS__)
#define ctf_enum_value(...) lttng_ust_field_enum_value(__VA_ARGS__)
#define ctf_enum_range(...) lttng_ust_field_enum_range(__VA_ARGS__)
#endif

#endif
