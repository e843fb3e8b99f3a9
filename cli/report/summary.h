/* A summary for people, and for programs. */
#ifndef CLI_REPORT_SUMMARY_H
#define CLI_REPORT_SUMMARY_H

#include "cli/analysis/summary.h"

void summary_print_text(struct summary *summary, struct output *output);
void summary_print_json(struct summary *summary, struct output *output);

/* The first line, and the lines that say what is missing and why. Both end with a line break. */
void summary_add_headline(const struct summary *summary, struct text *out);
void summary_add_doubts(const struct summary *summary, struct text *out);

/* Why the trace is incomplete, besides its counted losses. */
void summary_list_flaws(const struct summary *summary, struct words *flaws);

/* One of the slowest, with its payloads, and its company if that was found. */
void summary_print_slow_span(struct output *output, const struct slowest *slowest, size_t idx);

/* The same as the members of a JSON object, without the company. */
void summary_add_json_slow_span(struct text *out, const struct slow_span *slow);

#endif
