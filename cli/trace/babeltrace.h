/* The source for any CTF trace on disk, through libbabeltrace2. */
#ifndef CLI_TRACE_BABELTRACE_H
#define CLI_TRACE_BABELTRACE_H

#include "cli/base/words.h"
#include "cli/trace/source.h"

/* On failure it says why and returns NULL. `path` names the whole in messages. */
struct source *babeltrace_open(const char *path, const struct words *folders,
			       struct catalog *catalog);

#endif
