/* Markers in each kind of place that C has. */
#include "places.h"

#include <errno.h>

inline void in_c99_inline(int n)
{
	lttng_ust_marker(place, c99_inline, "n %d", n);
}

extern void in_c99_inline(int n);

static __attribute__((constructor(101))) void early(void)
{
	lttng_ust_marker(place, constructor, "n %d", 0);
}

static __attribute__((destructor(101))) void late(void)
{
	lttng_ust_marker(place, destructor, "n %d", 99);
}

void from_c(void)
{
	static volatile int never;

	in_static_inline(1);
	in_c99_inline(2);
	if (never)
		lttng_ust_marker(place, never, "n %d", never);
	else
		trace_mark(place, bare, "");
	errno = 3;
	/* Some dialects define both words as macros. */
	trace_mark(linux, unix, "n %m");
}
