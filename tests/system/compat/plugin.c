/* A library that brings the tracer with it, and traces while dlopen() is still running. */
#include <lttng/tracef.h>

__attribute__((constructor, noinline)) static void greet(void)
{
	lttng_ust_tracef("from the plugin");
	__asm__ volatile(""); /* keeps the call from becoming a jump */
}
