/*
 * The page through which a recorder starts its agent in a running program.
 *
 * Contract: private to one build, as the wire is. The offsets are for the stub, in assembly.
 */
#ifndef COMMON_WIRE_MAILBOX_H
#define COMMON_WIRE_MAILBOX_H

/* The tracer knows by this name that an attach has loaded it. */
#define AGENT_THREAD_NAME "ust-attach"
#define AGENT_ENTRY "lttng_ust_private_agent"

#define MAILBOX_DLOPEN 0
#define MAILBOX_DLSYM 8
#define MAILBOX_DLERROR 16
#define MAILBOX_PROBLEM 24
#define MAILBOX_THREAD_ERROR 32
#define MAILBOX_NAME 40
#define MAILBOX_ENTRY 56
#define MAILBOX_LIBRARY 288
#define MAILBOX_SIZE 672

#ifndef __ASSEMBLER__

#include <stddef.h>

#include "common/wire/messages.h"

/* Addresses are the program's. */
struct mailbox {
	uint64_t dlopen, dlsym, dlerror;
	uint64_t problem;     /* the address of a text, once the agent has failed */
	int64_t thread_error; /* of pthread_create() */
	char name[16];
	char entry[32];
	char token[WIRE_TOKEN_LENGTH + 8];
	char addresses[160];
	char library[384];
};

_Static_assert(offsetof(struct mailbox, name) == MAILBOX_NAME &&
		       offsetof(struct mailbox, library) == MAILBOX_LIBRARY &&
		       sizeof(struct mailbox) == MAILBOX_SIZE,
	       "the stub's offsets");

#endif

#endif
