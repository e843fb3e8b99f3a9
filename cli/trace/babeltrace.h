/* The source for any CTF trace on disk, through libbabeltrace2. */
#ifndef CLI_TRACE_BABELTRACE_H
#define CLI_TRACE_BABELTRACE_H

#include "cli/base/words.h"
#include "cli/trace/reader.h"

/* Adds a source for each trace in the folders. False if some cannot be read, which it names. */
bool babeltrace_add_sources(struct reader *reader, const struct words *folders);

#endif
