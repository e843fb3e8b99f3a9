/* Fields with side effects, and payloads of many arguments and of many bytes. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER effects
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "effects_tp.h"

#if !defined(EFFECTS_TP_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define EFFECTS_TP_H

#include <lttng/tracepoint.h>

/* clang-format off */
LTTNG_UST_TRACEPOINT_STRUCT(effects, item, LTTNG_UST_TP_ARGS(const int *, item),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(int, n, *item)))

#define SEEN(letter, value) (putchar(letter), value)
LTTNG_UST_TRACEPOINT_EVENT(effects, counted, LTTNG_UST_TP_ARGS(const int *, items),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_integer(int, a, SEEN('a', 1))
		lttng_ust_field_float(double, b, SEEN('b', 2.0))
		lttng_ust_field_string(c, SEEN('c', "c"))
		lttng_ust_field_array(int, d, SEEN('d', items), 2)
		lttng_ust_field_sequence(int, f, SEEN('f', items), size_t, SEEN('e', 2))
		lttng_ust_field_struct(effects, item, g, SEEN('g', items))
		lttng_ust_field_struct_array(effects, item, h, SEEN('h', items), 2)
		lttng_ust_field_struct_sequence(effects, item, j, SEEN('j', items), int, SEEN('i', 2))
		lttng_ust_field_integer_nowrite(int, hidden, SEEN('H', 5))
		lttng_ust_field_unused(SEEN('U', 0))))

/* Only the file that creates the probes knows in_static_buffer() and SECRET. */
LTTNG_UST_TRACEPOINT_ENUM(effects, late,
	LTTNG_UST_TP_ENUM_VALUES(lttng_ust_field_enum_value("secret", SECRET)))
LTTNG_UST_TRACEPOINT_EVENT(effects, reused, LTTNG_UST_TP_ARGS(),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_string(one, in_static_buffer(1))
		lttng_ust_field_string(two, in_static_buffer(2))
		lttng_ust_field_enum(effects, late, int, late, SECRET)))

#define FIELD(name) lttng_ust_field_integer(long, name, name)
LTTNG_UST_TRACEPOINT_EVENT(effects, twenty,
	LTTNG_UST_TP_ARGS(
		long, a, long, b, long, c, long, d, long, e, long, f, long, g,
		long, h, long, i, long, j, long, k, long, l, long, m, long, n,
		long, o, long, p, long, q, long, r, long, s, long, t),
	LTTNG_UST_TP_FIELDS(
		FIELD(a) FIELD(b) FIELD(c) FIELD(d) FIELD(e) FIELD(f) FIELD(g)
		FIELD(h) FIELD(i) FIELD(j) FIELD(k) FIELD(l) FIELD(m) FIELD(n)
		FIELD(o) FIELD(p) FIELD(q) FIELD(r) FIELD(s) FIELD(t)))

/* A string of any length, then more scalars than a stage holds. */
#define CELL(n) lttng_ust_field_integer(uint64_t, f##n, 1##n)
#define ROW(n) CELL(n##0) CELL(n##1) CELL(n##2) CELL(n##3) CELL(n##4) CELL(n##5) CELL(n##6) CELL(n##7)
#define TABLE ROW(0) ROW(1) ROW(2) ROW(3) ROW(4) ROW(5) ROW(6) ROW(7)
LTTNG_UST_TRACEPOINT_EVENT(effects, table, LTTNG_UST_TP_ARGS(), LTTNG_UST_TP_FIELDS(TABLE))
LTTNG_UST_TRACEPOINT_EVENT(effects, titled, LTTNG_UST_TP_ARGS(const char *, title),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_string(title, title) TABLE))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
