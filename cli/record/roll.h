/* The recorder's side of the roster: it passes the names of threads on to the sink. */
#ifndef CLI_RECORD_ROLL_H
#define CLI_RECORD_ROLL_H

#include "cli/record/clock.h"
#include "cli/record/sink.h"

struct roll;

/* Without shared memory it learns no names, and the recording goes on. */
struct roll *roll_create(struct sink *sink, const struct trace_clock *clock);

/* For programs to map, or a negative errno. */
int roll_fd(const struct roll *roll);

/* Passes on what is new. Call it before each packet is written. Any thread may. */
void roll_call(struct roll *roll);

#endif
