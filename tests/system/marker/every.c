/* Each macro once, as C and as C++. The build chooses the header. */
#ifdef COPIED
#include "lttng-marker.h"
#else
#include <lttng/marker.h>
#endif

#include <stdio.h>

#define PROVIDER shop

static int evaluations;

static int evaluate(void)
{
	return ++evaluations;
}

static int scoped(int id)
{
	lttng_ust_span(PROVIDER, outer, "id=%d", id);
	lttng_ust_span(PROVIDER, inner, "");
	int doubled = 2 * id;

	if (id == 1)
		return doubled;
	lttng_ust_counter(PROVIDER, depth, doubled - 10);
	return 0;
}

static void with_results(int status)
{
	lttng_ust_span_begin(shop, job, "name=%s", "pay");

	if (status)
		lttng_ust_span_end(shop, job, "status=%d", status);
}

int main(void)
{
	static const unsigned char bytes[] = {0, 1, 0xfe};
	const unsigned long long large = ~0ULL;

	lttng_ust_marker(PROVIDER, sale, "item=%s count=%d", "tea", evaluate());
	lttng_ust_marker_level(shop, empty, LTTNG_UST_LEVEL_WARNING, "shelf=%u", 7U);
	if (lttng_ust_marker_enabled(PROVIDER, dump))
		lttng_ust_marker(shop, dump, "bytes=%*ph end=%d", 3, bytes, evaluate());
	scoped(1);
	scoped(2);
	with_results(0);
	with_results(5);
	lttng_ust_async_begin(shop, order, 8, "");
	lttng_ust_async_begin(shop, order, 9, "size=%d", 2);
	lttng_ust_async_end(shop, order, 8, "ok=%d", 1);
	lttng_ust_async_end(shop, order, 9, "ok=%d", 0);
	lttng_ust_counter(shop, load, 0.5F);
	lttng_ust_counter(shop, total, large);
	printf("%d\n", evaluations);
	return 0;
}
