/* The sink of --trigger, which passes on only the events around those that fire one. */
#ifndef CLI_RECORD_TRIGGER_H
#define CLI_RECORD_TRIGGER_H

#include "cli/record/buffers.h"

struct trigger;

/* `folder_fd` is for a temporary file, or -1. Prints the cause and returns NULL on failure. */
struct trigger *trigger_start(const struct options *options, struct sink *next, int folder_fd);
struct sink *trigger_sink(struct trigger *trigger);

/* After the last packet: passes on the rest, and amends the totals. */
void trigger_finish(struct trigger *trigger, struct totals *totals);

/* Then says what fired. False if a trigger named nothing that was recorded. */
bool trigger_report(const struct trigger *trigger);

#endif
