/* Asking the dynamic loader about a binary, and having it load one. */
#ifndef CLI_LOADER_LOADER_H
#define CLI_LOADER_LOADER_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

#include "binary/binary.h"
#include "cli/base/words.h"
#include "common/base/libraries.h"

#define LOADER_TIMEOUT_S 10

struct path {
	char text[PATH_MAX];
};

/* The loaded file that holds an address, with links resolved. Empty if there is none. */
struct path path_of_object(const void *address);

/* The file that execvp() would run, with links resolved. False, with errno set, for none. */
bool path_of_command(const char *name, struct path *path);

/*
 * Returns NULL after saying why. A name without a slash that is not in the working folder is
 * looked up in PATH.
 */
struct probe_binary *open_program(const char *name, struct path *path);

/* False for a static program, which the loader must never be given: it would simply run it. */
bool binary_needs_libraries(const struct probe_binary *binary);

/*
 * Runs the loader with these arguments, which end with NULL, and with `report_fd`, unless -1, as
 * its REPORT_FD. Returns its wait status, -ETIMEDOUT, or another negative errno. `*output` is
 * NULL or all that it printed, for free().
 */
int loader_run(const char *const *arguments, int report_fd, char **output) MUST_CHECK;

/* What the loader would load, as ldd(1) prints it, without running any of it. For free(). */
char *loader_list(const char *binary, const char *preload);

/* Finds a library in such a list. `path` is empty if it is needed but missing. */
bool loader_list_find(const char *list, const char *library, struct path *path);

/* Adds the path of each library in such a list that the loader has found. */
void loader_list_paths(const char *list, struct words *paths);

/* The whole of a file, and a NUL, for free(). NULL on failure. */
char *read_whole(int fd, size_t *size);

#endif
