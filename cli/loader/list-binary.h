/* `lttng-ust list` on an ELF file. */
#ifndef CLI_LOADER_LIST_BINARY_H
#define CLI_LOADER_LIST_BINARY_H

#include "cli/base/words.h"

struct list_wishes {
	const struct words *included; /* patterns of names; none for all */
	const struct words *excluded;
	bool as_json;
};

/* Returns the exit status. */
int list_binary(const char *name, const struct list_wishes *wishes);

#endif
