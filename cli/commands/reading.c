#include "cli/commands/reading.h"

#include <sys/stat.h>

#include "cli/base/level.h"
#include "cli/base/message.h"

struct query query;

static bool take_event(const char *text)
{
	return words_add_patterns(&query.selection.included, text);
}

static bool take_exclusion(const char *text)
{
	return words_add_patterns(&query.selection.excluded, text);
}

static bool take_loglevel(const char *text)
{
	query.selection.has_loglevel = true;
	return level_parse(text, &query.selection.loglevel);
}

static bool take_filter(const char *text)
{
	query.selection.filter = expression_compile("--filter", text);
	return query.selection.filter;
}

static bool take_pids(const char *text)
{
	return selection_add_pids(&query.selection, text);
}

static bool take_span(const char *text)
{
	words_add(&query.span_rules, strdup(text));
	return true;
}

bool reading_take_slowest(const char *text)
{
	char *end;

	query.slowest = strtoul(text, &end, 10);
	if (!*end && query.slowest >= 1 && query.slowest <= MAX_SLOWEST)
		return true;
	cli_message("--slowest: '%s' is not a number from 1 to %d", text, MAX_SLOWEST);
	return false;
}

/* A column may also go by its key in JSON, such as `self_ns`. */
bool reading_take_sort(const char *text, const char *columns)
{
	const char *unit = strcasestr(text, "_ns");
	char *name = must(strndup(text, unit && !unit[3] ? (size_t)(unit - text) : strlen(text)));
	const int choice = options_choose("--sort", name, columns);

	free(name);
	query.sort = choice;
	return choice >= 0;
}

static bool take_color(const char *text)
{
	const int choice = options_choose("--color", text, "auto, always, never");

	query.colour = choice;
	return choice >= 0;
}

const struct option_row naming_options[] = {
	{"event", "PATTERN", "only these events: app:send, 'app:s*', app", 'e', .adds_up = true,
	 .take = take_event},
	{"exclude", "PATTERN", "not these events", 'x', .adds_up = true, .take = take_exclusion},
	{0},
};

const struct option_row selecting_options[] = {
	{"loglevel", "LEVEL", "only events at least this severe: err, info, 0-14...",
	 .take = take_loglevel},
	{"filter", "EXPR", "only events for which EXPR holds; join several with &&",
	 .take = take_filter},
	{"from", "TIME", "start at 1.5, 200ms or 14:03:07.25", .text = &query.selection.from},
	{"to", "TIME", "end at that time", .text = &query.selection.to},
	{"pid", "PID,...", "only these processes", .adds_up = true, .take = take_pids},
	{"span", "BEGIN,END[,KEY]", "pair two events, by thread or by a field", .adds_up = true,
	 .take = take_span},
	{0},
};

const struct option_row printing_options[] = {
	{"json", NULL, "print JSON", .flag = &query.as_json},
	{"color", "WHEN", "auto (the default), always or never", .take = take_color},
	{0},
};

/* A word among several that is no folder is more likely an option's value that went astray. */
static bool are_traces(const char *command, char *const *traces, size_t count)
{
	struct stat status;

	if (query.trace_count ? count != query.trace_count : !count) {
		cli_message("%s takes %s, but was given %zu; see `lttng-ust %s --help`", command,
			    query.trace_count == 2 ? "two traces" : "one trace", count, command);
		return false;
	}
	for (size_t i = 0; !query.trace_count && count > 1 && i < count; i++) {
		if (stat(traces[i], &status) || !S_ISDIR(status.st_mode)) {
			cli_message("%s takes one trace or several, but '%s' is no folder", command,
				    traces[i]);
			return false;
		}
	}
	return true;
}

int reading_main(const struct command_line *line, int (*run)(struct query *options), int argc,
		 char **argv)
{
	int status;
	char **traces = options_parse(line, argc, argv, &status);

	if (traces && are_traces(argv[0], traces, argv + argc - traces)) {
		query.traces = traces;
		query.trace = traces[0];
		status = run(&query);
	}
	selection_fini(&query.selection);
	words_fini(&query.span_rules);
	while (query.by_count)
		field_ref_fini(&query.by[--query.by_count]);
	free(query.by);
	return status;
}

int reading_open(struct query *options, struct reader **reader)
{
	bool valid;

	*reader = (options->follows ? reader_follow : reader_open)(options->traces);
	if (!*reader)
		return CLI_FAILED;
	reader_await_origin(*reader);
	valid = selection_bind(&options->selection, *reader);
	for (size_t i = 0; valid && i < options->by_count; i++)
		valid = field_ref_check(&options->by[i], reader_catalog(*reader));
	if (!valid)
		reader_close(*reader);
	return valid ? CLI_OK : CLI_USAGE;
}
