/* What the reading commands are asked about a trace. */
#ifndef CLI_ANALYSIS_QUERY_H
#define CLI_ANALYSIS_QUERY_H

#include "cli/analysis/field.h"
#include "cli/base/output.h"
#include "cli/analysis/selection.h"
#include "cli/analysis/span.h"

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
	EXPORT_FOLDED,
	EXPORT_SVG,
	EXPORT_HTML,
};

/* In the order of SORT_COLUMNS. */
enum sort_column {
	SORT_TOTAL,
	SORT_SELF,
	SORT_COUNT,
	SORT_NAME,
	SORT_MIN,
	SORT_P50,
	SORT_P90,
	SORT_P99,
	SORT_MAX,
	SORT_UNPAIRED,
	SORT_BYTES,
	SORT_RUNNING, /* and so on, in the order of enum state */
	SORT_ASLEEP,
	SORT_PREEMPTED,
};

#define SORT_COLUMNS \
	"total, self, count, name, min, p50, p90, p99, max, unpaired, bytes, running, asleep, " \
	"preempted"

struct query {
	char *const *traces; /* that are read as one, up to a NULL */
	const char *trace;   /* the first, for messages */
	size_t trace_count;  /* that the command takes; 0 for any number */
	struct selection selection;
	struct words span_rules;
	struct field_ref *by;
	size_t by_count;
	size_t slowest;
	const char *root; /* the name of the only spans that --slowest looks at, or NULL */
	enum sort_column sort;
	bool by_thread;
	bool of_spans;
	enum time_style time_style;
	enum colour_choice colour;
	enum export_format export_format;
	const char *output_path;
	bool as_json;
	bool is_bare;
	bool no_pager;
	bool follows; /* the events are still coming */
};

static inline bool query_start_pairing(const struct query *options, struct pairing *pairing,
				       const struct span_handlers *handlers,
				       const struct catalog *catalog)
{
	const bool is_on_disk = options->trace && !reader_is_address(options->trace);

	return pairing_init(pairing,
			    &(struct pairing_setup){handlers, catalog, &options->span_rules,
						    &options->selection,
						    is_on_disk ? options->traces : NULL});
}

#endif
