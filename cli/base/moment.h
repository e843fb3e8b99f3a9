/* Times as people type them for --from and --to. */
#ifndef CLI_BASE_MOMENT_H
#define CLI_BASE_MOMENT_H

#include <stdbool.h>
#include <stdint.h>

#include "common/base/monotonic.h"

/*
 * Reads "1.5", "200ms" (since `origin_ns`), "14:03:07.25" (on that day, local time),
 * "2024-05-01 14:03:07", or a count of seconds or nanoseconds since the Epoch.
 */
bool moment_parse(const char *text, int64_t origin_ns, int64_t *time_ns);

/* Reads a length of time, such as "10s", "200ms" or "1.5", which is in seconds. */
bool duration_parse(const char *text, int64_t *duration_ns);

#endif
