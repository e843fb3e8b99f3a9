#include <lttng/marker.h>

int main(void)
{
	int written = 7;

	lttng_ust_marker(test, writes, "so far%n", &written);
	lttng_ust_marker(test, fine, "written %d", written);
	return 0;
}
