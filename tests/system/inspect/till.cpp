/* A library with a marker, tracef, and a C++ name. */
#include <lttng/marker.h>
#include <lttng/tracef.h>

namespace till
{
void ring(int cents)
{
	lttng_ust_marker(till, ring, "cents %d\033[2J\n", cents);
	lttng_ust_tracef("rung");
}
} // namespace till
