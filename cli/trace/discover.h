/* Finding the CTF traces under a folder. */
#ifndef CLI_TRACE_DISCOVER_H
#define CLI_TRACE_DISCOVER_H

#include "cli/base/words.h"

/* Adds each folder that holds a trace, in order of name. If there is none, says why. */
bool discover_traces(const char *path, struct words *folders);

#endif
