#include "stock.h"

#include "lttng-marker.h"

static int left = 3;

int stock_take(const char *item, int count)
{
	lttng_ust_span(stock, take, "item=%s count=%d", item, count);

	if (count > left) {
		lttng_ust_marker_level(stock, refused, LTTNG_UST_LEVEL_WARNING, "left=%d", left);
		return -1;
	}
	left -= count;
	lttng_ust_counter(stock, left, left);
	return 0;
}
