/* What the public handles hold. */
#ifndef PROBE_LOCATION_H
#define PROBE_LOCATION_H

#include <lttng/ust-userspace-probe.h>

struct lttng_userspace_probe_location_lookup_method {
	enum lttng_userspace_probe_location_lookup_method_type type;
};

struct lttng_userspace_probe_location {
	enum lttng_userspace_probe_location_type type;
	enum lttng_userspace_probe_location_function_instrumentation_type instrumentation;
	struct lttng_userspace_probe_location_lookup_method *method;
	char *path;
	char *provider; /* NULL for a function */
	char *name;
	int fd;
};

#endif
