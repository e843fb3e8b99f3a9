/* Emits from the earliest constructor and the latest destructor that a program may have. */
#include "link_tp.h"

__attribute__((constructor(101))) static void first(void)
{
	lttng_ust_tracepoint(link, step, "constructor", true);
}

__attribute__((destructor(101))) static void last(void)
{
	lttng_ust_tracepoint(link, step, "destructor", true);
}
