#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER shapes
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "shapes-tp.h"

#if !defined(SHAPES_TP_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define SHAPES_TP_H

#include <lttng/tracepoint.h>

/* clang-format off */
LTTNG_UST_TRACEPOINT_ENUM(shapes, parity,
	LTTNG_UST_TP_ENUM_VALUES(
		lttng_ust_field_enum_value("even", 0)
		lttng_ust_field_enum_value("odd", 1)))

LTTNG_UST_TRACEPOINT_STRUCT(shapes, point,
	LTTNG_UST_TP_ARGS(const int *, x),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_string(label, *x % 2 ? "odd" : "even")
		lttng_ust_field_integer(int, x, *x)
		lttng_ust_field_integer_nowrite(int, twice, 2 * *x)
		lttng_ust_field_float(double, y, *x / 2.0)))

LTTNG_UST_TRACEPOINT_STRUCT(shapes, shape,
	LTTNG_UST_TP_ARGS(const int *, numbers),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_struct(shapes, point, origin, &numbers[10])
		lttng_ust_field_struct_array(shapes, point, corners, numbers + 1, 2)))

/* numbers[i] is n + i. */
LTTNG_UST_TRACEPOINT_EVENT(shapes, draw,
	LTTNG_UST_TP_ARGS(int, n, const char *, name, const int *, numbers),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_integer(int, n, n)
		lttng_ust_field_integer_nowrite(int, square, n * n)
		lttng_ust_field_string(name, name)
		lttng_ust_field_enum(shapes, parity, int, parity, n % 2)
		lttng_ust_field_float(double, half, n / 2.0)
		lttng_ust_field_sequence(int, list, numbers, unsigned int, n % 3)
		lttng_ust_field_struct(shapes, shape, shape, numbers)
		lttng_ust_field_struct_sequence(shapes, point, path, numbers, size_t, n % 3)))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
