/* Leaves a file behind if its `main` runs. SHOP_CONSTRUCTOR makes its constructor misbehave. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/sdt.h>
#include <unistd.h>

#define LTTNG_UST_TRACEPOINT_DEFINE
#include "shop-tp.h"

__attribute__((constructor)) static void start(void)
{
	const char *wish = getenv("SHOP_CONSTRUCTOR");

	if (wish && *wish == 'a')
		abort();
	if (wish)
		_exit(0);
}

int main(int argc, char **argv)
{
	lttng_ust_tracepoint(shop, sale, argc, argv[0]);
	DTRACE_PROBE1(shop, open, argc);
	return creat("main-ran", 0600) < 0;
}
