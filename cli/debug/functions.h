/* Describing a file's functions, for `list`. */
#ifndef CLI_DEBUG_FUNCTIONS_H
#define CLI_DEBUG_FUNCTIONS_H

#include "cli/debug/search.h"

enum inlining {
	INLINED_NEVER, /* or there is no debug information */
	INLINED_ALSO,
	INLINED_ONLY,
};

/* The texts are for free(), and never NULL. */
struct function_row {
	char *name;
	char *overload;  /* what must follow the name in a probe, to choose it alone */
	char *signature; /* from DWARF, or else from a C++ symbol */
	char *symbol;    /* if it is not the name */
	uint64_t address;
	enum inlining inlining;
};

struct function_row *functions_describe(struct search *search, size_t *count);
void function_row_fini(struct function_row *row);

#endif
