/* `lttng-ust list` on an ELF file. */
#ifndef CLI_LOADER_LIST_BINARY_H
#define CLI_LOADER_LIST_BINARY_H

/* Returns the exit status. */
int list_binary(const char *name);

#endif
