/*
 * The probes that a recorder asks of a command, and what became of them.
 *
 * The command's processes append to a report file, one note a line: a letter, then text.
 */
#ifndef PROBE_LOOKUP_REQUEST_H
#define PROBE_LOOKUP_REQUEST_H

#include "liblttng-ust-userspace-probe/lookup/spec.h"

#define PROBE_LIBRARY "liblttng-ust-userspace-probe.so.0"
#define PROBE_LIST_VARIABLE "LTTNG_UST_PROBES"
#define PROBE_TRAPS_VARIABLE "LTTNG_UST_PROBE_TRAPS"
#define PROBE_REPORT_VARIABLE "LTTNG_UST_PROBE_REPORT"

enum probe_note {
	PROBE_NOTE_FOUND = 'F',    /* a specification that matched something */
	PROBE_NOTE_SEARCHED = 'S', /* an object in which one matched nothing */
	PROBE_NOTE_PROBLEM = 'P',  /* a message for the user */
};

/* Starts as zeros. */
struct probe_request {
	struct probe_spec *specs;
	size_t count;
	bool allow_traps;
	char *report_path;
};

/* Checks the syntax, and the file if BINARY is a path. Returns 0 or a negative errno. */
int probe_request_add(struct probe_request *request, enum probe_kind kind, const char *text,
		      struct probe_problem *problem) MUST_CHECK;

/*
 * Creates the report file, and sets the variables above and LD_PRELOAD in this process, for the
 * command to inherit. `library` is the path of PROBE_LIBRARY. Does nothing without probes.
 */
int probe_request_export(struct probe_request *request, const char *library,
			 struct probe_problem *problem) MUST_CHECK;

/*
 * Once the command has ended: says each refusal, and each name that was found nowhere, once.
 * Returns how many specifications matched nothing.
 */
size_t probe_request_conclude(const struct probe_request *request, void (*say)(const char *line));

/* Also removes the report file. */
void probe_request_fini(struct probe_request *request);

#endif
