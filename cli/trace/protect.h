/* Keeping what a command writes out of every trace. */
#ifndef CLI_TRACE_PROTECT_H
#define CLI_TRACE_PROTECT_H

#include <stdbool.h>

/* False, after saying why, if a file at this path would replace or join those of a trace. */
bool protect_traces_from(const char *path);

#endif
