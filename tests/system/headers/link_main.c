/* Emits one event. Given a provider's path, loads it for the second of three, twice over. */
#include "link_tp.h"

int main(int argc, char **argv)
{
	lttng_ust_tracepoint(link, step, "main", true);
	for (int round = 0; argc > 1 && round < 2; round++) {
		void *provider = dlopen(argv[1], RTLD_NOW);

		lttng_ust_tracepoint(link, step, "loaded", true);
		if (!provider || dlclose(provider))
			return 1;
		lttng_ust_tracepoint(link, step, "unloaded", true);
	}
	return 0;
}
