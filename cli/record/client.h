/* One conversation with a traced process, as <lttng/ust-ctl-daemon.h> lays it out. */
#ifndef CLI_RECORD_CLIENT_H
#define CLI_RECORD_CLIENT_H

#include "cli/record/buffers.h"
#include "cli/record/inventory.h"
#include "cli/record/probes.h"
#include "cli/record/problems.h"

/* What all conversations share. */
struct service {
	const struct options *options;
	struct buffers *buffers;
	struct sched *sched; /* or NULL; the buffers own it */
	struct probes *probes;
	struct inventory *inventory;
	struct problems *problems;
	void (*take_hold)(int sock, pid_t pid); /* or NULL, if no process is attached */
	struct roll *roll;
	char token[WIRE_TOKEN_LENGTH + 1];
	_Atomic unsigned int joined;  /* programs: one for each exec */
	_Atomic unsigned int refused; /* connections: another user's, or nonsense */
};

/* Returns when the process closes the connection, or fails. Leaves the socket open. */
void client_serve(struct service *service, int sock);

#endif
