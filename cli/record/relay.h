/* Passing signals on to the command, unless their sender has reached it as well. */
#ifndef CLI_RECORD_RELAY_H
#define CLI_RECORD_RELAY_H

#include <stddef.h>
#include <sys/signalfd.h>

#include "cli/record/witness.h"

struct held_signal {
	struct signalfd_siginfo info;
	int64_t arrived_ms;
};

/* Starts as zeros, and then needs witness_start(). */
struct relay {
	struct witness witness;
	struct held_signal *held; /* oldest first */
	size_t held_count;
	sigset_t sent_to_job; /* the signals that the witness has confirmed */
};

void relay_hold(struct relay *relay, const struct signalfd_siginfo *info);

/*
 * Drops the signals that the command has got by itself, and sends it those whose wait is over.
 * The witness must have been heard since the last relay_hold().
 */
void relay_pass_on(struct relay *relay, pid_t command);

/* The shorter of a timeout for poll() and the time until relay_pass_on() has work. */
int relay_timeout_ms(const struct relay *relay, int timeout_ms);

#endif
