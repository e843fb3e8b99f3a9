/* Where a function's arguments and result really are, whatever the compiler has done to it. */
#ifndef CLI_DEBUG_CALL_H
#define CLI_DEBUG_CALL_H

#include "cli/debug/place.h"
#include "cli/debug/type.h"

struct call_layout {
	struct parameters parameters;
	struct place places[DEBUG_MAX_PARAMETERS];
	struct place result;
};

/* `symbol` may be empty. */
void call_layout_read(struct call_layout *layout, struct debug_index *index, Dwarf_Die *function,
		      uint64_t address, const char *symbol);

#endif
