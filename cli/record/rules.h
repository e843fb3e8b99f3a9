/* The rules that select events, as each traced process receives them. */
#ifndef CLI_RECORD_RULES_H
#define CLI_RECORD_RULES_H

#include "cli/record/options.h"

struct rules;

struct rules *rules_create(const struct options *options);
void rules_destroy(struct rules *rules);

/* Creates and enables them in a process. Returns 0 or the control library's error. */
int rules_send(const struct rules *rules, int sock, struct lttng_ust_abi_object_data *channel);

/* Whether the event describes the process's memory map, not what the program does. */
bool rules_is_bookkeeping(const char *event_name);

/* As the tracer matches: `*` is any run of characters, and a backslash escapes. */
bool pattern_matches(const char *pattern, const char *name);

/* Forgets an object that was made in a process. Accepts NULL. */
void object_destroy(struct lttng_ust_abi_object_data *object);

#endif
