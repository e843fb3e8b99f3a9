/* The names of the functions that -finstrument-functions reports by address. */
#ifndef CLI_ANALYSIS_FUNCTIONS_H
#define CLI_ANALYSIS_FUNCTIONS_H

#include "cli/analysis/span-kind.h"

struct functions;

/* It adds a kind to `kinds` for each name. */
struct functions *functions_create(struct span_kinds *kinds);
void functions_destroy(struct functions *functions);

/* Takes an event whose type `maps_object`. */
void functions_learn(struct functions *functions, const struct record *record);

/* Without a symbol, the name is the file's and an offset; without a file, the address. */
struct span_kind *functions_kind(struct functions *functions, const struct span_kind *events,
				 const struct process *process, uint64_t address);

#endif
