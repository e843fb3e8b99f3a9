#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER app
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "puppet-tp.h"

#if !defined(PUPPET_TP_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define PUPPET_TP_H

#include <lttng/tracepoint.h>

/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT(app, tick,
	LTTNG_UST_TP_ARGS(int, pid, int, n),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_integer(int, pid, pid)
		lttng_ust_field_integer(int, n, n)))

LTTNG_UST_TRACEPOINT_EVENT(app, alarm, LTTNG_UST_TP_ARGS(void), LTTNG_UST_TP_FIELDS())
LTTNG_UST_TRACEPOINT_LOGLEVEL(app, alarm, LTTNG_UST_TRACEPOINT_LOGLEVEL_WARNING)

LTTNG_UST_TRACEPOINT_ENUM(app, colour,
	LTTNG_UST_TP_ENUM_VALUES(
		lttng_ust_field_enum_value("red", -1)
		lttng_ust_field_enum_auto("green")
		lttng_ust_field_enum_range("blue", 5, 9)))

LTTNG_UST_TRACEPOINT_EVENT(app, kinds,
	LTTNG_UST_TP_ARGS(const short *, values, const char *, text),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_integer(int8_t, small, -5)
		lttng_ust_field_integer_hex(uint64_t, large, UINT64_MAX)
		lttng_ust_field_integer_network(uint16_t, port, 0x5000)
		lttng_ust_field_integer_nowrite(int, secret, 42)
		lttng_ust_field_float(float, half, 0.5F)
		lttng_ust_field_float(double, eighth, 0.125)
		lttng_ust_field_string(text, text)
		lttng_ust_field_enum(app, colour, int, colour, 7)
		lttng_ust_field_array(short, array, values, 3)
		lttng_ust_field_sequence(short, sequence, values, unsigned int, 2)
		lttng_ust_field_array_text(char, letters, text, 2)))
LTTNG_UST_TRACEPOINT_LOGLEVEL(app, kinds, LTTNG_UST_TRACEPOINT_LOGLEVEL_INFO)
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
