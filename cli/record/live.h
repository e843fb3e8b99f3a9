/* The sink of --live, which prints events from a thread of its own. No writer waits for that. */
#ifndef CLI_RECORD_LIVE_H
#define CLI_RECORD_LIVE_H

#include "cli/record/buffers.h"

struct live;

/* `next` may be NULL. Prints the cause and returns NULL on failure. */
struct live *live_start(const struct options *options, struct sink *next);
struct sink *live_sink(struct live *live);

/* Prints the rest, unless a signal to end comes through `signal_fd`, and amends the totals. */
void live_finish(struct live *live, int signal_fd, struct totals *totals);

#endif
