/* A call site, or with PROVIDER a provider, whose one argument is a KIND. */
#ifndef KIND
#define KIND long
#endif

#ifdef PROVIDER
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#include "misfit-tp.h"
#else
#define LTTNG_UST_TRACEPOINT_DEFINE
#define LTTNG_UST_TRACEPOINT_PROBE_DYNAMIC_LINKAGE
#include <dlfcn.h>

#include "misfit-tp.h"

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		if (!dlopen(argv[i], RTLD_NOW))
			return 1;
	}
	lttng_ust_tracepoint(misfit, event, 7);
	return 0;
}
#endif
