/* Fields that refer to C++ temporaries. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER temporaries
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "temporaries_tp.h"

#if !defined(TEMPORARIES_TP_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define TEMPORARIES_TP_H

#include <string>
#include <vector>

#include <lttng/tracepoint.h>

#ifndef LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ
enum class mode : unsigned char {
	off,
	on
};
#endif

/* clang-format off */
LTTNG_UST_TRACEPOINT_STRUCT(temporaries, word, LTTNG_UST_TP_ARGS(const std::string *, word),
	LTTNG_UST_TP_FIELDS(lttng_ust_field_string(text, (*word + "!").c_str())))

LTTNG_UST_TRACEPOINT_EVENT(temporaries, event,
	LTTNG_UST_TP_ARGS(const std::string &, text, mode, state),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_string(twice, (text + text).c_str())
		lttng_ust_field_integer(mode, state, state)
		lttng_ust_field_sequence(int, sevens, std::vector<int>(3, 7).data(), size_t, 3)
		lttng_ust_field_struct_array(temporaries, word, words,
			std::vector<std::string>(2, text).data(), 2)))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
