#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER app
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "blobs-tp.h"

#if !defined(BLOBS_TP_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define BLOBS_TP_H

#include <lttng/tracepoint.h>

/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT(app, blobs,
	LTTNG_UST_TP_ARGS(const char *, bytes, unsigned int, size),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_fixed_length_blob(fixed, bytes, 2, "image/png")
		lttng_ust_field_variable_length_blob(varying, bytes, unsigned int, size, NULL)
		lttng_ust_field_fixed_length_blob_nowrite(secret, bytes + 1, 1, NULL)
		lttng_ust_field_variable_length_blob_nowrite(rest, bytes, uint8_t, size, "a/\"\377")
		lttng_ust_field_integer(int, after, 7)))

LTTNG_UST_TRACEPOINT_ENUM(app, odd,
	LTTNG_UST_TP_ENUM_VALUES(
		lttng_ust_field_enum_value("a\"b\\c\377\n\303\251", 0)
		lttng_ust_field_enum_value("", 1)))

LTTNG_UST_TRACEPOINT_EVENT(app, odd,
	LTTNG_UST_TP_ARGS(const char *, bytes),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_enum(app, odd, int, label, 0)
		lttng_ust_field_fixed_length_blob(typed, bytes, 1, "a/\"\377\n}\\")))
LTTNG_UST_TRACEPOINT_MODEL_EMF_URI(app, odd, "x:\"\377")
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
