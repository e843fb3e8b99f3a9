/* What view, stats, export and list are asked about a trace. */
#ifndef CLI_ANALYSIS_QUERY_H
#define CLI_ANALYSIS_QUERY_H

#include "cli/analysis/field.h"
#include "cli/base/output.h"
#include "cli/analysis/selection.h"

#define MAX_SLOWEST 1000

enum time_style {
	TIME_RELATIVE,
	TIME_DELTA,
	TIME_WALL,
	TIME_EPOCH,
};

enum export_format {
	EXPORT_BY_NAME,
	EXPORT_JSON,
	EXPORT_CSV,
};

struct query {
	const char *trace;
	struct selection selection;
	struct words span_rules;
	struct field_ref *by;
	size_t by_count;
	size_t slowest;
	enum time_style time_style;
	enum colour_choice colour;
	enum export_format export_format;
	const char *output_path;
	bool as_json;
	bool no_pager;
};

#endif
