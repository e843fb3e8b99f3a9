/*
 * What the probe library asks a recorder, in the body of a WIRE_ASK_PROBES. Each question starts
 * with a uint32_t that says which it is.
 *
 * Contract: the wire protocol, under WIRE_VERSION.
 */
#ifndef BINARY_REQUEST_H
#define BINARY_REQUEST_H

#include "binary/match.h"
#include "common/wire/buffer.h"

enum probe_question {
	/* The answer: uint32_t whether traps are allowed, then each probe's uint32_t kind and text.
	 */
	PROBE_ASK_SPECS,
	/* An object's path, with its file. The answer: the matches of each probe, in their order.
	 */
	PROBE_ASK_MATCHES,
	/* A message for the user. The answer is empty. */
	PROBE_TELL_PROBLEM,
};

void probe_put_matches(struct buffer *buffer, const struct probe_matches *matches);

/* Fails the cursor for bad input, and for lack of memory. */
void probe_get_matches(struct wire_cursor *cursor, struct probe_matches *matches);

#endif
