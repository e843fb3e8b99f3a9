/* Emits the events of effects_tp.h, and prints a letter for each expression that is evaluated. */
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "effects_tp.h"

int main(void)
{
	static const int items[] = {1, 2};
	static char title[600];

	lttng_ust_tracepoint(effects, counted, SEEN('>', items));
	lttng_ust_tracepoint(effects, reused);
	lttng_ust_tracepoint(effects, twenty, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16,
			     17, 18, 19, 20);
	lttng_ust_tracepoint(effects, table);
	for (size_t i = 0; i + 1 < sizeof(title); i++) {
		title[i] = 't';
		lttng_ust_tracepoint(effects, titled, title);
	}
	return 0;
}
