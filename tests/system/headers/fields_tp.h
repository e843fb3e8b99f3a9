/* Every field macro, and every kind of declaration but structs. Also builds on LTTng-UST. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER fields
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "fields_tp.h"

#if !defined(FIELDS_TP_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define FIELDS_TP_H

#include <lttng/tracepoint.h>

/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT(fields, empty, LTTNG_UST_TP_ARGS(), LTTNG_UST_TP_FIELDS())
LTTNG_UST_TRACEPOINT_EVENT(fields, constant, LTTNG_UST_TP_ARGS(void),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(int, answer, 42)))
LTTNG_UST_TRACEPOINT_LOGLEVEL(fields, constant, LTTNG_UST_TRACEPOINT_LOGLEVEL_WARNING)
LTTNG_UST_TRACEPOINT_MODEL_EMF_URI(fields, constant, "http://example.com/constant")

LTTNG_UST_TRACEPOINT_EVENT(fields, scalars,
	LTTNG_UST_TP_ARGS(int64_t, n, uint32_t, big_endian, double, d, void *, pointer),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_integer(int8_t, s8, (int8_t)n)
		lttng_ust_field_integer(uint8_t, u8, (uint8_t)n)
		lttng_ust_field_integer(int16_t, s16, (int16_t)n)
		lttng_ust_field_integer(uint16_t, u16, (uint16_t)n)
		lttng_ust_field_integer(int32_t, s32, (int32_t)n)
		lttng_ust_field_integer(uint32_t, u32, (uint32_t)n)
		lttng_ust_field_integer(int64_t, s64, n)
		lttng_ust_field_integer(uint64_t, u64, (uint64_t)n)
		lttng_ust_field_integer(bool, truth, n != 0)
		lttng_ust_field_integer_hex(uint16_t, hex, (uint16_t)n)
		lttng_ust_field_integer_hex(void *, address, pointer)
		lttng_ust_field_integer_network(uint32_t, net, big_endian)
		lttng_ust_field_integer_network_hex(uint32_t, net_hex, big_endian)
		lttng_ust_field_float(float, single, (float)d)
		lttng_ust_field_float(double, twice, d)))

LTTNG_UST_TRACEPOINT_EVENT(fields, strings,
	LTTNG_UST_TP_ARGS(const char *, text, int, unused),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_string(text, text)
		lttng_ust_field_unused(unused)
		lttng_ust_field_integer(int, after, 7)))

LTTNG_UST_TRACEPOINT_EVENT(fields, arrays,
	LTTNG_UST_TP_ARGS(const int16_t *, numbers, const char *, text),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_array(int16_t, plain, numbers, 3)
		lttng_ust_field_array_hex(uint16_t, hex, numbers, 2)
		lttng_ust_field_array_network(int16_t, net, numbers, 2)
		lttng_ust_field_array_network_hex(uint16_t, net_hex, numbers, 2)
		lttng_ust_field_array_text(char, cut, text, 3)
		lttng_ust_field_array_text(char, padded, text, 12)))

LTTNG_UST_TRACEPOINT_EVENT(fields, sequences,
	LTTNG_UST_TP_ARGS(const int16_t *, numbers, const char *, text, size_t, count),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_sequence(int16_t, plain, numbers, size_t, count)
		lttng_ust_field_sequence_hex(uint16_t, hex, numbers, uint8_t, count)
		lttng_ust_field_sequence_network(int16_t, net, numbers, uint16_t, count)
		lttng_ust_field_sequence_network_hex(uint16_t, net_hex, numbers, uint32_t, count)
		lttng_ust_field_sequence_text(char, text, text, size_t, count + 1)))

LTTNG_UST_TRACEPOINT_ENUM(fields, colour,
	LTTNG_UST_TP_ENUM_VALUES(
		lttng_ust_field_enum_auto("zero")
		lttng_ust_field_enum_value("minus", -5)
		lttng_ust_field_enum_range("teens", 13, 19)
		lttng_ust_field_enum_auto("twenty")))

LTTNG_UST_TRACEPOINT_EVENT_CLASS(fields, painted, LTTNG_UST_TP_ARGS(int, colour),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_enum(fields, colour, int, colour, colour)))
LTTNG_UST_TRACEPOINT_EVENT_INSTANCE(fields, painted, fields, wall, LTTNG_UST_TP_ARGS(int, colour))
LTTNG_UST_TRACEPOINT_EVENT_INSTANCE(fields, painted, fields, door, LTTNG_UST_TP_ARGS(int, colour))
LTTNG_UST_TRACEPOINT_LOGLEVEL(fields, door, LTTNG_UST_TRACEPOINT_LOGLEVEL_EMERG)

LTTNG_UST_TRACEPOINT_EVENT(fields, hidden,
	LTTNG_UST_TP_ARGS(int, n, const int16_t *, numbers, const char *, text),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_integer(int, first, n)
		lttng_ust_field_integer_nowrite(int, number, n)
		lttng_ust_field_float_nowrite(double, half, n / 2.0)
		lttng_ust_field_string_nowrite(text, text)
		lttng_ust_field_enum_nowrite(fields, colour, int, colour, n)
		lttng_ust_field_array_nowrite(int16_t, a, numbers, 2)
		lttng_ust_field_array_nowrite_hex(int16_t, b, numbers, 2)
		lttng_ust_field_array_network_nowrite(int16_t, c, numbers, 2)
		lttng_ust_field_array_network_nowrite_hex(int16_t, d, numbers, 2)
		lttng_ust_field_array_text_nowrite(char, e, text, 2)
		lttng_ust_field_sequence_nowrite(int16_t, f, numbers, size_t, 2)
		lttng_ust_field_sequence_nowrite_hex(int16_t, g, numbers, size_t, 2)
		lttng_ust_field_sequence_network_nowrite(int16_t, h, numbers, size_t, 2)
		lttng_ust_field_sequence_network_nowrite_hex(int16_t, i, numbers, size_t, 2)
		lttng_ust_field_sequence_text_nowrite(char, j, text, size_t, 2)
		lttng_ust_field_unused_nowrite(n)
		lttng_ust_field_integer(int, last, -n)))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
