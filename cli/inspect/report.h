/*
 * How `lttng-ust list BINARY` talks to the reporter that it preloads: through one file, which
 * starts with a request. The reporter appends entries, then an empty string.
 *
 * An entry is three strings, each with its NUL: a name, a description, and a model URI.
 */
#ifndef CLI_INSPECT_REPORT_H
#define CLI_INSPECT_REPORT_H

#include <stdint.h>

#define REPORTER_LIBRARY "liblttng-ust-list.so"
#define REPORT_FD 3
#define REPORT_MAGIC UINT64_C(0x7473696c2d747375)

struct report_request {
	uint64_t magic;
	/* The binary's section of pointers to call sites, before loading. */
	uint64_t sites_address;
	uint64_t sites_size;
};

#endif
