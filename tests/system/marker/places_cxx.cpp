/* Markers in each kind of place that C++ has. */
#include "places.h"

template <int N> void in_template()
{
	lttng_ust_marker(place, template, "n %d", N);
}

template <class T> struct box {
	box()
	{
		lttng_ust_marker(place, member, "n %zu", sizeof(T));
	}
};

static box<char> global;

void from_cxx(void)
{
	static volatile int never;
	const int seven = 7;

	in_static_inline(4);
	in_inline(5);
	in_template<6>();
	in_template<seven>();
	box<double>();
	[](int n) { lttng_ust_marker(place, lambda, "n %d", n); }(9);
	if (never)
		lttng_ust_marker(place, cxx_never, "n %d", never);
	else
		trace_mark(place, cxx_bare, "");
}
