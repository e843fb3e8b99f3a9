/* The rules that select events, as each traced process receives them. */
#ifndef CLI_RECORD_RULES_H
#define CLI_RECORD_RULES_H

#include "cli/record/options.h"

/* Creates and enables them in a process. Returns 0 or a negative errno. */
int rules_send(const struct options *options, int sock, int channel);

#endif
