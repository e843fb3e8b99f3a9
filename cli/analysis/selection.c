#include "cli/analysis/selection.h"

#include <errno.h>

#include "cli/analysis/field.h"
#include "cli/base/message.h"
#include "cli/base/moment.h"
#include "common/base/pattern.h"

bool selection_add_pids(struct selection *selection, const char *text)
{
	for (const char *next = text;;) {
		char *end;
		long long pid;

		errno = 0;
		pid = strtoll(next, &end, 10);
		if (errno || end == next || pid < 0 || (*end && *end != ',')) {
			cli_message("--pid: '%s' is not a list of process IDs", text);
			return false;
		}
		APPEND(selection->pids, selection->pid_count, pid);
		if (!*end)
			return true;
		next = end + 1;
	}
}

void selection_report_unknown(const char *name, const struct catalog *catalog)
{
	struct suggestion suggestion = {.typed = name};

	for (size_t i = 0; i < catalog->count; i++) {
		if (!catalog->types[i]->is_reserved)
			suggestion_offer(&suggestion, catalog->types[i]->name);
	}
	if (suggestion.best)
		cli_message("no event matches '%s'; did you mean '%s'?", name, suggestion.best);
	else
		cli_message("no event matches '%s'; `lttng-ust list` shows a trace's events", name);
}

static bool any_matches(const struct words *patterns, const char *name)
{
	for (size_t i = 0; i < patterns->count; i++) {
		if (pattern_matches_event(patterns->items[i], name))
			return true;
	}
	return false;
}

/* For the first types of the catalog. */
struct verdicts {
	bool *named;
	size_t count;
};

static void free_verdicts(struct verdicts *verdicts)
{
	if (verdicts)
		free(verdicts->named);
	free(verdicts);
}

bool selection_names(const struct selection *selection, const struct event_type *type)
{
	struct verdicts *verdicts = selection->verdicts;

	while (verdicts->count <= type->idx) {
		const struct event_type *next = selection->catalog->types[verdicts->count];
		const bool is_in = selection->included.count
					   ? any_matches(&selection->included, next->name)
					   : !next->is_reserved;

		APPEND(verdicts->named, verdicts->count,
		       is_in && !any_matches(&selection->excluded, next->name) &&
			       (!selection->has_loglevel || next->loglevel <= selection->loglevel));
	}
	return verdicts->named[type->idx];
}

static void report_unmatched(const struct words *patterns, const struct catalog *catalog)
{
	for (size_t i = 0; i < patterns->count && catalog_is_complete(catalog); i++) {
		bool matched = false;

		for (size_t j = 0; j < catalog->count && !matched; j++)
			matched =
				pattern_matches_event(patterns->items[i], catalog->types[j]->name);
		if (!matched)
			selection_report_unknown(patterns->items[i], catalog);
	}
}

static bool bind_time(const char *option, const char *text, int64_t origin_ns, int64_t *time_ns)
{
	if (!text || moment_parse(text, origin_ns, time_ns))
		return true;
	cli_message("%s: '%s' is not a time such as 1.5, 200ms or 14:03:07.25", option, text);
	return false;
}

static bool knows_processes(const struct catalog *catalog)
{
	for (size_t i = 0; i < catalog->count; i++) {
		const struct channel_type *channel = catalog->types[i]->channel;

		if (channel->pid_idx >= 0 || channel->pid != ID_UNKNOWN)
			return true;
	}
	return !catalog_is_complete(catalog);
}

bool selection_bind(struct selection *selection, const struct reader *reader)
{
	const struct catalog *catalog = reader_catalog(reader);

	selection->from_ns = INT64_MIN;
	selection->to_ns = INT64_MAX;
	if (!bind_time("--from", selection->from, reader_origin_ns(reader), &selection->from_ns) ||
	    !bind_time("--to", selection->to, reader_origin_ns(reader), &selection->to_ns))
		return false;
	if (selection->from_ns > selection->to_ns) {
		cli_message("--from %s is later than --to %s", selection->from, selection->to);
		return false;
	}
	if (selection->pid_count && !knows_processes(catalog)) {
		cli_message("--pid needs the vpid context, which this trace lacks");
		return false;
	}
	selection->takes_all = !selection->included.count && !selection->excluded.count &&
			       !selection->filter && !selection->from && !selection->to &&
			       !selection->pid_count && !selection->has_loglevel;
	selection->catalog = catalog;
	free_verdicts(selection->verdicts);
	selection->verdicts = must(calloc(1, sizeof(*selection->verdicts)));
	report_unmatched(&selection->included, catalog);
	report_unmatched(&selection->excluded, catalog);
	return !selection->filter || filter_fits_catalog(selection->filter, catalog);
}

static bool accepts_process(const struct selection *selection, const struct process *process)
{
	for (size_t i = 0; i < selection->pid_count; i++) {
		if (selection->pids[i] == process->pid)
			return true;
	}
	return !selection->pid_count;
}

bool selection_test(const struct selection *selection, const struct record *record)
{
	if (record->time_ns > selection->to_ns)
		return false;
	if (!record->type)
		return record->loss.end_ns >= selection->from_ns;
	return record->time_ns >= selection->from_ns && selection_names(selection, record->type) &&
	       accepts_process(selection, record->thread->process) &&
	       (!selection->filter || expression_accepts(selection->filter, record));
}

void selection_fini(struct selection *selection)
{
	words_fini(&selection->included);
	words_fini(&selection->excluded);
	lttng_ust_ctl_filter_destroy(selection->filter);
	free(selection->pids);
	free_verdicts(selection->verdicts);
}
