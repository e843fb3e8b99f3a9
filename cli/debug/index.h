/* Finding functions and types in DWARF. Only the units that are asked about are read. */
#ifndef CLI_DEBUG_INDEX_H
#define CLI_DEBUG_INDEX_H

#include "cli/debug/entry.h"

struct debug_index;

struct debug_index *debug_index_create(Dwarf *dwarf);
void debug_index_destroy(struct debug_index *index);

/* The compiled function that starts at this address of the file. */
bool debug_index_function(struct debug_index *index, uint64_t address, Dwarf_Die *function);

/* Replaces a type that its unit only declares, if the others agree on what it is. */
void debug_index_complete(struct debug_index *index, Dwarf_Die *type);

/* Whether the units that were read hold an inlined copy of the function. */
bool debug_index_was_inlined(const struct debug_index *index, Dwarf_Die *function);

/* Reads every unit, and returns how many functions were inlined. */
size_t debug_index_read_all(struct debug_index *index);

/* The symbol that such a function has or would have. */
const char *debug_index_inlined_symbol(const struct debug_index *index, size_t idx);

#endif
