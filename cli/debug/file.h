/* The debug information of a program or a library, in the file itself or in a separate one. */
#ifndef CLI_DEBUG_FILE_H
#define CLI_DEBUG_FILE_H

#include <elfutils/libdw.h>

#include "binary/binary.h"

struct debug_file;

/*
 * Looks for a separate file by build ID and by debug link, and adds its functions to the binary,
 * which must outlive the result. `fd` is the binary's own file, or -1 to have `path` opened.
 */
struct debug_file *debug_file_open(struct probe_binary *binary, const char *path, int fd);
void debug_file_close(struct debug_file *file);

/* Whether it is a separate file from a debug package. */
bool debug_file_is_installed(const struct debug_file *file);

/* Read when first asked for. NULL if there is none. */
Dwarf *debug_file_dwarf(struct debug_file *file);

#endif
