#include "cli/read/selection.h"

#include <errno.h>
#include <fnmatch.h>

#include "cli/message.h"
#include "cli/read/field.h"
#include "cli/read/moment.h"

bool selection_set_filter(struct selection *selection, const char *text)
{
	if (selection->filter) {
		cli_message("--filter is given twice; join the two with &&");
		return false;
	}
	selection->filter = expression_compile("--filter", text);
	return selection->filter;
}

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
		selection->pids = must(reallocarray(selection->pids, selection->pid_count + 1,
						    sizeof(*selection->pids)));
		selection->pids[selection->pid_count++] = pid;
		if (!*end)
			return true;
		next = end + 1;
	}
}

/* A provider's name alone stands for all its events. */
static bool matches(const char *pattern, const char *name)
{
	size_t length = strlen(pattern);

	return (!strncmp(pattern, name, length) && (!name[length] || name[length] == ':')) ||
	       !fnmatch(pattern, name, 0);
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

static void apply_patterns(struct selection *selection, const struct words *patterns,
			   const struct catalog *catalog, bool named)
{
	for (size_t i = 0; i < patterns->count; i++) {
		bool matched = !catalog->count;

		for (size_t j = 0; j < catalog->count; j++) {
			if (matches(patterns->items[i], catalog->types[j]->name)) {
				selection->named[j] = named;
				matched = true;
			}
		}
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
	return !catalog->count;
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
	selection->named = must(malloc(catalog->count + 1));
	for (size_t i = 0; i < catalog->count; i++)
		selection->named[i] = !selection->included.count && !catalog->types[i]->is_reserved;
	apply_patterns(selection, &selection->included, catalog, true);
	apply_patterns(selection, &selection->excluded, catalog, false);
	return !selection->filter || expression_check(selection->filter, catalog);
}

static bool accepts_process(const struct selection *selection, const struct process *process)
{
	for (size_t i = 0; i < selection->pid_count; i++) {
		if (selection->pids[i] == process->pid)
			return true;
	}
	return !selection->pid_count;
}

bool selection_accepts(const struct selection *selection, const struct record *record)
{
	if (record->time_ns > selection->to_ns)
		return false;
	if (!record->type)
		return record->loss.end_ns >= selection->from_ns;
	return record->time_ns >= selection->from_ns && selection->named[record->type->idx] &&
	       accepts_process(selection, record->thread->process) &&
	       (!selection->filter || expression_accepts(selection->filter, record));
}

void selection_fini(struct selection *selection)
{
	words_fini(&selection->included);
	words_fini(&selection->excluded);
	lttng_ust_ctl_filter_destroy(selection->filter);
	free(selection->pids);
	free(selection->named);
}
