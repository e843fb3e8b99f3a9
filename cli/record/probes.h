/* The probes that --probe and --sdt ask for, looked up on behalf of the traced processes. */
#ifndef CLI_RECORD_PROBES_H
#define CLI_RECORD_PROBES_H

#include "binary/request.h"

/* Starts as zeros. */
struct probe_request {
	struct probe_spec *specs;
	size_t count;
	bool allow_traps;
};

/* Checks the syntax, and the file if BINARY is a path. Returns 0 or a negative errno. */
int probe_request_add(struct probe_request *request, enum probe_kind kind, const char *text,
		      struct probe_problem *problem) MUST_CHECK;

struct probes;

struct probes *probes_create(const struct probe_request *request);

/* Answers a WIRE_ASK_PROBES, from any thread. Returns 0 or a negative errno for the asker. */
int probes_answer(struct probes *probes, const struct buffer *question, int passed_fd,
		  struct buffer *answer);

/* Once no process is served: says each refusal and each name that was found nowhere, once. */
void probes_report(const struct probes *probes);

/* Whether each specification was found, and no site was refused. */
bool probes_all_served(const struct probes *probes);

#endif
