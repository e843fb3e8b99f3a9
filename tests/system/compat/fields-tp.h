/* Every kind of field, in the spelling that LTTng-UST's headers and ours both take. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER fields
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "./fields-tp.h"

#if !defined(FIELDS_TP_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define FIELDS_TP_H

#include <arpa/inet.h>
#include <stdbool.h>
#include <stdint.h>

#include <lttng/tracepoint.h>

#ifndef FIELDS_DECLARED
#define FIELDS_DECLARED
/* Emits fields:nested, one level further in. Returns its argument. */
int descend(int levels);
#endif

/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT(fields, empty, LTTNG_UST_TP_ARGS(), LTTNG_UST_TP_FIELDS())

LTTNG_UST_TRACEPOINT_EVENT(fields, numbers,
	LTTNG_UST_TP_ARGS(int64_t, n, double, real),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_integer(int8_t, s8, n)
		lttng_ust_field_integer(uint16_t, u16, n)
		lttng_ust_field_integer(int32_t, s32, n)
		lttng_ust_field_integer(uint64_t, u64, n)
		lttng_ust_field_integer(bool, odd, n & 1)
		lttng_ust_field_integer_hex(uint32_t, hex, n)
		lttng_ust_field_integer_network(uint16_t, port, htons(n))
		lttng_ust_field_integer_network_hex(int32_t, address, htonl(n))
		lttng_ust_field_float(float, narrow, real)
		lttng_ust_field_float(double, wide, real)
		lttng_ust_field_integer_nowrite(int16_t, hidden, n * 2)))
LTTNG_UST_TRACEPOINT_LOGLEVEL(fields, numbers, LTTNG_UST_TRACEPOINT_LOGLEVEL_WARNING)
LTTNG_UST_TRACEPOINT_MODEL_EMF_URI(fields, numbers, "http://example.org/numbers")

LTTNG_UST_TRACEPOINT_EVENT(fields, texts,
	LTTNG_UST_TP_ARGS(const char *, string, const char *, text, size_t, size),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_string(string, string)
		lttng_ust_field_string_nowrite(hidden_string, text)
		lttng_ust_field_array_text(char, fixed, text, 6)
		lttng_ust_field_sequence_text(char, counted, text, size_t, size)
		lttng_ust_field_integer(int, last, size)))

LTTNG_UST_TRACEPOINT_EVENT(fields, lists,
	LTTNG_UST_TP_ARGS(const int32_t *, items, unsigned int, count),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_array(int32_t, three, items, 3)
		lttng_ust_field_array_network_hex(int32_t, swapped, items, 2)
		lttng_ust_field_sequence_nowrite(int32_t, hidden_items, items + 1, uint8_t, 2)
		lttng_ust_field_sequence(int32_t, all, items, unsigned int, count)
		lttng_ust_field_sequence_hex(uint8_t, bytes, (const uint8_t *)items, uint16_t, count % 7)
		lttng_ust_field_float_nowrite(float, hidden_real, count * 0.5)
		lttng_ust_field_integer(int, last, count)))

LTTNG_UST_TRACEPOINT_ENUM(fields, colour,
	LTTNG_UST_TP_ENUM_VALUES(
		lttng_ust_field_enum_range("cold", -5, -1)
		lttng_ust_field_enum_value("red", 1)
		lttng_ust_field_enum_auto("green")
		lttng_ust_field_enum_range("the rest", 10, 20)))

LTTNG_UST_TRACEPOINT_EVENT_CLASS(fields, painted,
	LTTNG_UST_TP_ARGS(int, colour),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_enum(fields, colour, int, colour, colour)
		lttng_ust_field_enum(fields, colour, int8_t, small, colour)))
LTTNG_UST_TRACEPOINT_EVENT_INSTANCE(fields, painted, fields, wall, LTTNG_UST_TP_ARGS(int, colour))
LTTNG_UST_TRACEPOINT_EVENT_INSTANCE(fields, painted, fields, door, LTTNG_UST_TP_ARGS(int, colour))

LTTNG_UST_TRACEPOINT_EVENT(fields, nested,
	LTTNG_UST_TP_ARGS(int, levels),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_integer(int, before, levels)
		lttng_ust_field_integer(int, inner, descend(levels - 1))
		lttng_ust_field_integer(int, after, levels)))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
