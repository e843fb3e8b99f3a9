/* lttng-ust tree: shows which spans hold which, and where the time went. */
#include "cli/report/tree.h"

#include "cli/analysis/profile.h"
#include "cli/base/message.h"
#include "cli/commands/reading.h"
#include "cli/report/doubts.h"
#include "cli/report/summary.h"
#include "cli/trace/render.h"

static const char *callers_of;
static size_t depth = CALLS_MAX_DEPTH;

static int by_self(const struct call *a, const struct call *b)
{
	return (a->self_ns < b->self_ns) - (a->self_ns > b->self_ns);
}

static int by_count(const struct call *a, const struct call *b)
{
	return (a->count < b->count) - (a->count > b->count);
}

static int by_name(const struct call *a, const struct call *b)
{
	return strverscmp(a->kind->name, b->kind->name);
}

static void print_tree(struct output *output, struct call *root)
{
	static int (*const orders[])(const struct call *, const struct call *) = {
		[SORT_SELF] = by_self, [SORT_COUNT] = by_count, [SORT_NAME] = by_name};

	calls_sort(root, orders[query.sort]);
	(query.as_json ? tree_print_json : tree_print_text)(output, root, depth);
}

/* Starts one of several trees. */
static void separate(struct text *out, size_t idx)
{
	text_add(out, !idx ? "" : query.as_json ? "," : "\n");
	text_add(out, query.as_json ? "{" : "");
}

static void print_thread_tree(struct output *output, const struct thread *thread, struct call *root,
			      size_t idx)
{
	struct text *out = &output->text;

	separate(out, idx);
	if (query.as_json) {
		text_add(out, "\"name\":");
		text_add_escaped(out, thread_name(thread), ESCAPE_JSON);
		text_add(out, ",");
	}
	(query.as_json ? thread_add_json : render_thread)(out, thread);
	text_add(out, query.as_json ? "," : "\n");
	print_tree(output, root);
	text_add(out, query.as_json ? "}" : "");
}

/* Returns how many had any span. */
static size_t print_trees(struct output *output, struct calls *calls)
{
	size_t count = 0;

	for (size_t i = 0; i < calls->tree_count; i++) {
		const struct thread_calls *tree = &calls->trees[i];
		struct call *root = tree->root;

		if (!root)
			continue;
		if (callers_of)
			root = calls_above(calls, root, callers_of);
		else if (query.root)
			root = calls_below(calls, root, query.root);
		if (tree->thread && root->children)
			print_thread_tree(output, tree->thread, root, count);
		else if (!tree->thread && (root->children || query.as_json))
			print_tree(output, root);
		count += root->children != NULL;
		if (root != tree->root)
			calls_release(calls, root);
	}
	return count;
}

static size_t print_slow_trees(struct output *output, struct profile *profile)
{
	const struct slowest *slowest = profile->slowest;

	for (size_t i = 0; i < slowest->count; i++) {
		separate(&output->text, i);
		if (query.as_json)
			summary_add_json_slow_span(&output->text, &slowest->spans[i]);
		else
			summary_print_slow_span(output, slowest, i);
		text_add(&output->text, query.as_json ? "," : "");
		calls_settle(&profile->calls, profile->slow_trees[i]);
		print_tree(output, profile->slow_trees[i]);
		text_add(&output->text, query.as_json ? "}" : "");
	}
	return slowest->count;
}

static void explain_emptiness(const struct span_kinds *kinds)
{
	struct suggestion suggestion = {.typed = callers_of ?: query.root};

	if (!suggestion.typed) {
		cli_message(
			"there is no span to show; record with --probe 'NAME@both', or pair two "
			"events with --span BEGIN,END");
		return;
	}
	for (size_t i = 0; i < kinds->count; i++) {
		const char *name = kinds->items[i]->name, *colon = strchr(name, ':');

		if (kinds->items[i]->has_paired)
			suggestion_offer(&suggestion, colon && !strchr(suggestion.typed, ':')
							      ? colon + 1
							      : name);
	}
	if (suggestion.best && strcmp(suggestion.best, suggestion.typed) != 0)
		cli_message("no span is named '%s'; did you mean '%s'?", suggestion.typed,
			    suggestion.best);
	else
		cli_message("no selected span is named '%s'; `lttng-ust stats` lists the spans",
			    suggestion.typed);
}

/* `selected` is the pairing that saw only what the options select. */
static int print(struct profile *profile, const struct pairing *selected)
{
	const char *list = profile->slowest  ? "\"slowest\":["
			   : query.by_thread ? "\"threads\":["
					     : "";
	struct output output;
	size_t count;
	bool written;

	output_open_stdout(&output, query.as_json ? COLOUR_NEVER : query.colour,
			   !query.no_pager && !query.as_json);
	if (query.as_json)
		text_printf(&output.text, "{%s", list);
	count = profile->slowest ? print_slow_trees(&output, profile)
				 : print_trees(&output, &profile->calls);
	if (query.as_json)
		text_add(&output.text, *list ? "]}\n" : "}\n");
	written = output_close(&output, true);
	doubts_warn(selected, &profile->calls);
	if (!count)
		explain_emptiness(&selected->kinds);
	return written ? CLI_OK : CLI_FAILED;
}

static int show(struct reader *reader, const struct summary *summary)
{
	struct profile profile;
	int status = CLI_USAGE;

	if (profile_init(&profile, &query, reader_catalog(reader),
			 summary ? &summary->slowest : NULL)) {
		reader_show_progress(reader);
		profile_read(&profile, reader);
		status = print(&profile, summary ? &summary->pairing : &profile.pairing);
	}
	profile_fini(&profile);
	return status;
}

/* One reading finds the spans, and another builds their trees. */
static int show_slowest(struct reader *reader)
{
	struct reader *again = NULL;
	struct summary summary;
	int status = CLI_USAGE;

	if (summary_init(&summary, &query, reader_catalog(reader))) {
		reader_show_progress(reader);
		summary_read(&summary, reader);
		if (slowest_fetch(&summary.slowest, &query))
			again = reader_open(query.traces);
		status = again ? show(again, &summary) : CLI_FAILED;
	}
	summary_fini(&summary);
	reader_close(again);
	return status;
}

static int run(struct query *options)
{
	struct reader *reader;
	int status;

	if (callers_of ? options->root || options->slowest
		       : options->slowest && options->by_thread) {
		cli_message("%s",
			    callers_of
				    ? "--callers goes with neither --root nor --slowest"
				    : "--slowest shows single spans, so it takes no --by-thread");
		return CLI_USAGE;
	}
	status = reading_open(options, &reader);
	if (status)
		return status;
	status = options->slowest ? show_slowest(reader) : show(reader, NULL);
	if (status == CLI_OK && !reader_finish(reader))
		status = CLI_FAILED;
	reader_close(reader);
	return status;
}

static bool take_depth(const char *text)
{
	char *end;

	depth = strtoul(text, &end, 10);
	if (!*end && depth >= 1 && depth <= CALLS_MAX_DEPTH)
		return true;
	cli_message("--depth: '%s' is not a number from 1 to %d", text, CALLS_MAX_DEPTH);
	return false;
}

static bool take_sort(const char *text)
{
	return reading_take_sort(text, "total, self, count, name");
}

static const struct option_row own_options[] = {
	{"by-thread", NULL, "a tree for each thread, and not one for all",
	 .flag = &query.by_thread},
	{"root", "SPAN", "only these spans, and what is inside them", .text = &query.root},
	{"callers", "SPAN", "these spans, and the paths that led to them", .text = &callers_of},
	{"slowest", "N", "a tree for each of the N longest spans", .take = reading_take_slowest},
	{"depth", "N", "show N levels", .take = take_depth},
	{"sort", "COLUMN", "total (the default), self, count or name", .take = take_sort},
	{"no-pager", NULL, "do not page on a terminal", .flag = &query.no_pager},
	{0},
};

int command_tree(int argc, char **argv)
{
	static const struct command_line line = {
		.synopsis = "tree [OPTION]... TRACE...\n"
			    "Shows the call tree: the count, the total time and the self time of "
			    "each path.",
		.tables = {own_options, naming_options, selecting_options, printing_options},
		.examples = "  lttng-ust tree trace --depth 3\n"
			    "  lttng-ust tree trace --callers malloc\n"
			    "  lttng-ust tree trace --root app:request --slowest 1\n",
		.statuses = READING_STATUSES,
	};

	return reading_main(&line, run, argc, argv);
}
