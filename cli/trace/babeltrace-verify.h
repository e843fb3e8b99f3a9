/* Whether babeltrace2 would read a trace to its end. */
#ifndef CLI_TRACE_BABELTRACE_VERIFY_H
#define CLI_TRACE_BABELTRACE_VERIFY_H

#include <stdbool.h>
#include <stdint.h>

struct verdict {
	bool opens;
	uint64_t event_count; /* before the first fault */
	uint64_t last_time;   /* of the last of those, in ticks */
};

/*
 * Decodes one trace in a child process, since some damage crashes the library. Prints the cause
 * and returns false if it cannot even try.
 */
bool verify_trace(const char *folder, struct verdict *verdict);

#endif
