/* Reading ahead in a trace, to learn whether the IDs of a kind's begins and ends match up. */
#ifndef CLI_ANALYSIS_SURVEY_H
#define CLI_ANALYSIS_SURVEY_H

#include "cli/analysis/span-kind.h"

struct survey;

/* NULL if the trace cannot be opened again. `rules` are those of --span, or NULL. */
struct survey *survey_open(char *const *traces, const struct words *rules);

/* Reads only as far as it must, so all calls together read the trace at most once. */
bool survey_ids_match_up(struct survey *survey, const struct span_kind *kind, bool had_gap);

/* Accepts NULL. */
void survey_close(struct survey *survey);

#endif
