/* Finding a library as the loader would have, had a wrapper not stood between it and its caller. */
#ifndef LIBLTTNG_UST_PRELOAD_DL_SEARCH_H
#define LIBLTTNG_UST_PRELOAD_DL_SEARCH_H

#include <limits.h>

/* Returns what to open: `name`, or `path` filled in. Keeps errno. */
const char *dl_search(const char *name, const void *caller, char path[PATH_MAX]);

#endif
