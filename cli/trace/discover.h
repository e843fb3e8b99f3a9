/* Finding the CTF traces under a folder. */
#ifndef CLI_TRACE_DISCOVER_H
#define CLI_TRACE_DISCOVER_H

#include "cli/base/words.h"

/*
 * Adds each folder that holds a trace, once, in order of name, following links. `paths` ends with
 * NULL. Returns false, and has said why, if one of them has none or some place cannot be read.
 */
bool discover_traces(char *const *paths, struct words *folders);

/*
 * Lists the files in a trace's folder that are no streams, and makes a temporary folder with links
 * to the others. Returns its path, for free(); or NULL if there is no such file.
 */
char *discover_copy_without_strays(const char *path, struct words *strays);
void discover_remove_copy(const char *copy);

#endif
