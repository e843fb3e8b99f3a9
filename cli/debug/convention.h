/* Where x86-64's System V calling convention puts a function's arguments and its result. */
#ifndef CLI_DEBUG_CONVENTION_H
#define CLI_DEBUG_CONVENTION_H

#include "cli/debug/place.h"
#include "cli/debug/type.h"

#define CONVENTION_STACK_POINTER 7 /* as DWARF numbers it */

struct convention {
	struct debug_index *index;
	bool is_rust;  /* which agrees with C on scalars and slices alone */
	bool is_lost;  /* after a type that cannot be judged, so that nothing later is known */
	bool is_guess; /* after a C++ class of which DWARF does not say how it is passed */
	unsigned general_count, vector_count;
	uint64_t stack_off;
};

/* Starts a call, and returns where its result is afterwards. */
struct place convention_start(struct convention *convention, struct debug_index *index,
			      Dwarf_Die *function);

/* For each argument in turn. */
struct place convention_next(struct convention *convention, struct type type);

bool convention_passes_in(unsigned dwarf_register);

#endif
