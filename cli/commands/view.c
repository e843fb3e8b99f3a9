/* lttng-ust view: prints events in time order. */
#include <time.h>
#include <unistd.h>

#include "cli/analysis/span.h"
#include "cli/base/figure.h"
#include "cli/base/message.h"
#include "cli/base/moment.h"
#include "cli/commands/reading.h"
#include "cli/trace/render.h"

#define MAX_INDENT_LEVELS 40
#define TIME_WIDTH 13

struct view {
	const struct query *options;
	struct output output;
	struct pairing pairing;
	int64_t base_ns; /* what relative times count from */
	int thread_width;
	/* What the pairing says of the current event. */
	bool begins;
	int64_t duration_ns; /* or -1 */
	/* The last wall-clock second that was printed. */
	time_t second;
	char second_text[64];
};

static void on_met(struct pairing *pairing, struct span *span, const struct record *record,
		   bool is_end)
{
	(void)span;
	(void)record;
	CONTAINER_OF(pairing, struct view, pairing)->begins |= !is_end;
}

static void on_closed(struct pairing *pairing, struct span *span)
{
	if (span->fate == SPAN_PAIRED && span->end_ordinal >= span->begin_ordinal)
		CONTAINER_OF(pairing, struct view, pairing)->duration_ns = span->duration_ns;
}

static void add_wall_time(struct view *view, int64_t time_ns)
{
	struct text *out = &view->output.text;
	int64_t part_ns = (time_ns % NS_PER_S + NS_PER_S) % NS_PER_S;
	time_t second = time_ns / NS_PER_S - (time_ns % NS_PER_S < 0);
	struct tm parts;

	if (second != view->second || !view->second_text[0]) {
		view->second = second;
		strftime(view->second_text, sizeof(view->second_text), "%F %T",
			 localtime_r(&second, &parts));
	}
	/* The seconds' last digit and the fraction are one fixed-point number. */
	text_add(out, view->second_text);
	out->length--;
	text_add_fixed(out, (out->bytes[out->length] - '0') * NS_PER_S + part_ns, 9);
}

static void add_time(struct view *view, int64_t time_ns)
{
	struct text *out = &view->output.text;
	enum time_style style = view->options->time_style;
	size_t start_off = out->length;

	if (style == TIME_WALL) {
		add_wall_time(view, time_ns);
		return;
	}
	if (style == TIME_DELTA && time_ns >= view->base_ns)
		text_add(out, "+");
	text_add_fixed(out, style == TIME_EPOCH ? time_ns : elapsed_ns(view->base_ns, time_ns), 9);
	text_align(out, start_off, TIME_WIDTH);
	if (style == TIME_DELTA)
		view->base_ns = time_ns;
}

/* The column grows to the widest so far. */
static void add_thread(struct view *view, const struct thread *thread)
{
	struct text *out = &view->output.text;
	size_t start_off = out->length;

	render_thread(out, thread);
	if (out->length - start_off > (size_t)view->thread_width)
		view->thread_width = (int)(out->length - start_off);
	text_align(out, start_off, -view->thread_width);
	if (view->thread_width)
		text_add(out, "  ");
}

static void add_other_contexts(struct view *view, const struct record *record)
{
	const struct channel_type *channel = record->type->channel;
	const struct shape *context = record->context.shape;
	struct text *out = &view->output.text;
	bool any = false;

	for (int i = 0; i < (int)context->child_count; i++) {
		if (i == channel->pid_idx || i == channel->tid_idx || i == channel->procname_idx ||
		    context->children[i].is_implied)
			continue;
		if (!any)
			output_style(&view->output, STYLE_DIM);
		text_add(out, any ? " " : "  [");
		text_add_escaped(out, context->children[i].name, ESCAPE_BARE);
		text_add(out, "=");
		render_value(out, value_member(record->context, i));
		any = true;
	}
	if (any) {
		text_add(out, "]");
		output_style(&view->output, STYLE_PLAIN);
	}
}

static void print_event(struct view *view, const struct record *record)
{
	struct output *output = &view->output;
	struct text *out = &output->text;
	size_t depth = pairing_depth(&view->pairing, record->thread), start_off;

	depth -= depth && view->begins;
	output_style(output, STYLE_DIM);
	add_time(view, record->time_ns);
	text_add(out, "  ");
	add_thread(view, record->thread);
	output_style(output, STYLE_PLAIN);
	text_add_spaces(out, 2 * (depth < MAX_INDENT_LEVELS ? depth : MAX_INDENT_LEVELS));
	output_style(output, STYLE_NAME);
	text_add_escaped(out, record->type->name, ESCAPE_BARE);
	output_style(output, STYLE_PLAIN);
	text_add(out, ": ");
	start_off = out->length;
	render_payload(out, record);
	if (out->length == start_off)
		out->length -= strlen(": ");
	if (view->duration_ns >= 0) {
		output_style(output, STYLE_DIM);
		text_add(out, "  (");
		text_add_duration(out, view->duration_ns);
		text_add(out, ")");
		output_style(output, STYLE_PLAIN);
	}
	add_other_contexts(view, record);
}

static void print_loss(struct view *view, const struct record *record)
{
	struct text *out = &view->output.text;

	output_style(&view->output, STYLE_ALARM);
	add_time(view, record->time_ns);
	text_printf(out, "  !! lost %s %s%s",
		    record->loss.count ? grouped(record->loss.count).text : "some",
		    record->loss.of_packets ? "packet" : "event", plural(record->loss.count));
	if (record->cpu != ID_UNKNOWN) {
		text_add(out, " on CPU ");
		text_add_signed(out, record->cpu);
	}
	text_add(out, " within the next ");
	text_add_duration(out, elapsed_ns(record->time_ns, record->loss.end_ns));
	output_style(&view->output, STYLE_PLAIN);
}

static void print_json(struct text *out, const struct record *record)
{
	bool any = false;

	text_add(out, "{\"time_ns\":");
	text_add_signed(out, record->time_ns);
	text_add(out, ",\"event\":");
	text_add_escaped(out, record->type ? record->type->name : LOSS_NAME, ESCAPE_JSON);
	text_add(out, ",");
	render_json_payload(out, record);
	text_add(out, ",\"context\":{");
	if (record->type)
		any = render_json_members(out, record->context);
	if (record->cpu != ID_UNKNOWN &&
	    (!any || shape_member(record->context.shape, "cpu_id") < 0)) {
		text_add(out, any ? ",\"cpu_id\":" : "\"cpu_id\":");
		text_add_signed(out, record->cpu);
	}
	text_add(out, "}");
	if (record->type)
		process_add_json_place(out, record->thread->process);
	text_add(out, "}");
}

static void print_all(struct view *view, struct reader *reader)
{
	const struct query *options = view->options;

	for (const struct record *record; output_pass(&view->output) &&
					  (record = reader_next(reader)) &&
					  record->time_ns <= options->selection.to_ns;) {
		view->begins = false;
		view->duration_ns = -1;
		if (!options->as_json)
			pairing_feed(&view->pairing, record, false);
		if (!selection_accepts(&options->selection, record))
			continue;
		if (options->as_json)
			print_json(&view->output.text, record);
		else if (record->type)
			print_event(view, record);
		else
			print_loss(view, record);
		text_add(&view->output.text, "\n");
	}
}

static int run(struct query *options)
{
	static const struct span_handlers handlers = {.met = on_met, .closed = on_closed};
	struct view view = {.options = options};
	struct reader *reader;
	int status = reading_open(options, &reader);

	if (status)
		return status;
	if (query_start_pairing(options, &view.pairing, &handlers, reader_catalog(reader))) {
		/* Whatever is at the far end of a pipe may be writing to the terminal too. */
		if (lseek(STDOUT_FILENO, 0, SEEK_CUR) >= 0)
			reader_show_progress(reader);
		view.base_ns = reader_origin_ns(reader);
		if (options->selection.from && !options->span_rules.count)
			reader_seek(reader, options->selection.from_ns);
		output_open_stdout(&view.output, options->colour, !options->no_pager);
		print_all(&view, reader);
		status = output_close(&view.output, true) ? CLI_OK : CLI_FAILED;
		if (!reader_finish(reader))
			status = CLI_FAILED;
	} else {
		status = CLI_USAGE;
	}
	pairing_fini(&view.pairing);
	reader_close(reader);
	return status;
}

static bool take_time(const char *text)
{
	static bool is_given;
	const int choice = options_choose("--time", text ?: "wall", "relative, delta, wall, epoch");

	if (is_given && choice >= 0 && choice != (int)query.time_style) {
		cli_message("--wall-clock contradicts --time");
		return false;
	}
	is_given = true;
	query.time_style = choice;
	return choice >= 0;
}

static const struct option_row own_options[] = {
	{"time", "STYLE", "relative (the default), delta, wall or epoch", .take = take_time},
	{"wall-clock", NULL, "the same as --time wall", .take = take_time},
	{"no-pager", NULL, "do not page on a terminal", .flag = &query.no_pager},
	{0},
};

int command_view(int argc, char **argv)
{
	static const struct command_line line = {
		.synopsis = "view [OPTION]... TRACE\nPrints a trace's events in time order.",
		.tables = {naming_options, selecting_options, own_options, printing_options},
		.examples = "  lttng-ust view trace -e app --from 1.5 --to 1.6\n"
			    "  lttng-ust view trace --filter 'size > 4096' --time wall\n"
			    "  lttng-ust view trace --json | jq .fields\n",
		.statuses = READING_STATUSES,
	};

	return reading_main(&line, run, argc, argv);
}
