/* The source for any CTF trace on disk, through libbabeltrace2. */
#ifndef CLI_TRACE_BABELTRACE_H
#define CLI_TRACE_BABELTRACE_H

#include "cli/base/words.h"
#include "cli/trace/reader.h"

/* Adds a source for each trace in the folders. False if some cannot be read, which it names. */
bool babeltrace_add_sources(struct reader *reader, const struct words *folders);

/* For a session that lttng-relayd serves, given as net://RELAY... On failure it says why. */
bool babeltrace_add_live_source(struct reader *reader, const char *address);

#endif
