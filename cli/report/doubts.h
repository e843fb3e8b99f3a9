/* Saying what an answer leaves out, and where it may mislead. */
#ifndef CLI_REPORT_DOUBTS_H
#define CLI_REPORT_DOUBTS_H

#include "cli/analysis/calls.h"

/* The key for each fate in JSON. */
extern const char *const span_fate_keys[SPAN_FATE_COUNT];

/* Adds "2 with no partner in the trace, 1 ...". False if no selected event was left unpaired. */
bool doubts_add_unpaired(struct text *out, const struct pairing *pairing);

/* Adds a line for each way in which spans may have been paired wrongly, with its cure. */
void doubts_add_pairing(struct text *out, const struct pairing *pairing);

/* Prints those lines as messages. */
void doubts_warn_of_pairing(const struct pairing *pairing);

/* The same, for an output that does not show what was unpaired. `calls` may be NULL. */
void doubts_warn(const struct pairing *pairing, const struct calls *calls);

#endif
