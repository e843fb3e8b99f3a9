/* The libraries that make up the tracer in a program. */
#ifndef COMMON_BASE_LIBRARIES_H
#define COMMON_BASE_LIBRARIES_H

#include <stdbool.h>
#include <string.h>

#include "common/base/compiler.h"

#define COMMON_LIBRARY "liblttng-ust-common.so.1"
#define TRACER_LIBRARY "liblttng-ust.so.1"
#define DL_LIBRARY "liblttng-ust-dl.so.1"
#define FUNCTIONS_LIBRARY "liblttng-ust-cyg-profile.so.1"
#define EXEC_LIBRARY "liblttng-ust-exec.so.1"
#define PROBE_LIBRARY "liblttng-ust-userspace-probe.so.0"

/* Each comes after those that it needs. Every traced program has the first TRACER_CORE_COUNT. */
#define TRACER_CORE_COUNT 3
static const char tracer_libraries[][sizeof(PROBE_LIBRARY)] = {
	COMMON_LIBRARY, "liblttng-ust-tracepoint.so.1", TRACER_LIBRARY, DL_LIBRARY, EXEC_LIBRARY,
	PROBE_LIBRARY,
};

/* Whether a file's name is the library's, with any version or none. */
static inline bool library_is_named(const char *library, const char *file)
{
	return !strncmp(file, library, strstr(library, ".so") + strlen(".so") - library);
}

/* The file's place in tracer_libraries, or -1. */
static inline int tracer_library_idx(const char *file)
{
	int idx = ARRAY_SIZE(tracer_libraries) - 1;

	while (idx >= 0 && !library_is_named(tracer_libraries[idx], file))
		idx--;
	return idx;
}

#endif
