/*
 * How `lttng-ust list BINARY` talks to the reporter that it preloads: through one file, which
 * starts with a request. The reporter appends entries, each after a uint32_t with its kind.
 */
#ifndef CLI_LOADER_REPORT_H
#define CLI_LOADER_REPORT_H

#include <stdint.h>

#define REPORTER_LIBRARY "liblttng-ust-list.so"
#define REPORT_FD 3
#define REPORT_MAGIC UINT64_C(0x7473696c2d747375)

enum report_entry {
	REPORT_EVENT = 1, /* as wire_put_event() writes it */
	REPORT_UNSERVED,  /* the name of a call site that has no provider */
	REPORT_END,
};

struct report_request {
	uint64_t magic;
	/* The binary's section of pointers to call sites, before loading. */
	uint64_t sites_address;
	uint64_t sites_size;
};

#endif
