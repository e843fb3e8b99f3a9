/* Structs, with the short names. */
#undef TRACEPOINT_PROVIDER
#define TRACEPOINT_PROVIDER geo
#undef TRACEPOINT_INCLUDE
#define TRACEPOINT_INCLUDE "geo_tp.h"

#if !defined(GEO_TP_H) || defined(TRACEPOINT_HEADER_MULTI_READ)
#define GEO_TP_H

#include <lttng/tracepoint.h>

#include "geo.h"

/* clang-format off */
TRACEPOINT_ENUM(geo, kind, TP_ENUM_VALUES(ctf_enum_value("line", 1) ctf_enum_value("box", 2)))

TRACEPOINT_STRUCT(geo, point, TP_ARGS(const struct point *, p),
	TP_FIELDS(
		ctf_integer(int8_t, x, p->x)
		ctf_integer(long, y, p->y)
		ctf_integer_nowrite(long, sum, p->x + p->y)
		ctf_string(label, p->label)))

TRACEPOINT_STRUCT(geo, shape, TP_ARGS(const struct shape *, s),
	TP_FIELDS(
		ctf_enum(geo, kind, int, kind, s->kind)
		ctf_struct(geo, point, origin, &s->origin)
		ctf_struct_array(geo, point, corners, s->corners, 2)
		ctf_struct_sequence(geo, point, path, s->path, size_t, s->path_length)))

TRACEPOINT_STRUCT(geo, scene, TP_ARGS(const struct scene *, s, int, frame),
	TP_FIELDS(
		ctf_string(title, s->title)
		ctf_struct(geo, shape, shape, &s->shape)
		ctf_float(double, scale, s->scale)
		ctf_integer(int, frame, frame)))

TRACEPOINT_EVENT(geo, draw, TP_ARGS(const struct scene *, scene, int, frame),
	TP_FIELDS(ctf_struct(geo, scene, scene, scene, frame) ctf_integer(int, end, 99)))

TRACEPOINT_STRUCT(geo, level0, TP_ARGS(), TP_FIELDS(ctf_integer(int, n, 0)))
#define NEST(outer, inner, depth) \
	TRACEPOINT_STRUCT(geo, outer, TP_ARGS(), \
		TP_FIELDS(ctf_struct(geo, inner, in) ctf_integer(int, n, depth)))
NEST(level1, level0, 1)
NEST(level2, level1, 2)
NEST(level3, level2, 3)
NEST(level4, level3, 4)
NEST(level5, level4, 5)
NEST(level6, level5, 6)
NEST(level7, level6, 7)
NEST(level8, level7, 8)
TRACEPOINT_EVENT(geo, deep, TP_ARGS(), TP_FIELDS(ctf_struct(geo, level8, in)))

TRACEPOINT_EVENT_CLASS(geo, moved, TP_ARGS(const struct point *, to),
	TP_FIELDS(ctf_struct(geo, point, to, to)))
TRACEPOINT_EVENT_INSTANCE(geo, moved, jump, TP_ARGS(const struct point *, to))
TRACEPOINT_LOGLEVEL(geo, jump, TRACE_INFO)
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
