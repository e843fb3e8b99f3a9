/* Which tracer a file or a process has, and what it asks of one. */
#ifndef CLI_LOADER_LINKAGE_H
#define CLI_LOADER_LINKAGE_H

#include "cli/base/words.h"

enum maker {
	MAKER_UNKNOWN,
	MAKER_US,
	MAKER_OTHER,
};

/* Whose liblttng-ust, liblttng-ust-common or liblttng-ust-ctl a file is. */
enum maker maker_of(const char *path);

/* The first file that a process has mapped whose name is the library's, or NULL. For free(). */
char *mapped_library(long pid, const char *library);

/* The same as maker_of(), for such a file. It may be deleted, or in another mount namespace. */
enum maker maker_of_mapped(long pid, const char *path);

/* Whether a binary, or a library in the loader's list for it, has markers. */
bool linkage_has_markers(const char *binary, const char *list);

/* Adds each of the tracer's symbols that the loader would not find, as "NAME, for FILE". */
void linkage_missing_symbols(const char *binary, struct words *missing);

#endif
