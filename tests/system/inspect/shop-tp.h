/* Builds on our headers and on LTTng-UST's. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER shop
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "shop-tp.h"

#if !defined(SHOP_TP_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define SHOP_TP_H

#include <lttng/tracepoint.h>

/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT(shop, sale,
	LTTNG_UST_TP_ARGS(int, count, const char *, item),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_integer(int, count, count)
		lttng_ust_field_string(item, item)
		lttng_ust_field_array_text(char, code, item, 2)
		lttng_ust_field_sequence(uint8_t, bytes, item, size_t, 1)
		lttng_ust_field_float_nowrite(double, price, 0.5)))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
