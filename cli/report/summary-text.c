/* A summary as tables for people. */
#include <inttypes.h>

#include "cli/base/figure.h"
#include "cli/report/doubts.h"
#include "cli/report/split.h"
#include "cli/report/summary.h"
#include "cli/trace/state.h"

#define FIGURE_WIDTH 12
#define MAX_NAME_WIDTH 60
#define BAR_WIDTH 40
#define MAX_HISTOGRAMS 20
#define MAX_ACTIVITIES 8 /* inside a slow span, and again outside */

struct report {
	struct summary *summary;
	struct output *output;
	struct text *out;
	int name_width;
	bool shows_self;
};

static void add_figure(struct text *out, const char *figure)
{
	text_printf(out, " %*s", FIGURE_WIDTH - 1, figure);
}

static void add_duration(struct text *out, int64_t duration_ns)
{
	size_t start_off = out->length;

	text_add_duration(out, duration_ns);
	text_align(out, start_off, FIGURE_WIDTH);
}

static void add_event_figures(struct report *report, struct tally *tally)
{
	double rate = summary_rate(report->summary, tally->count);

	add_figure(report->out, grouped(tally->count).text);
	if (rate >= 100)
		add_figure(report->out, grouped((uint64_t)(rate + 0.5)).text);
	else if (rate > 0)
		text_printf(report->out, "%*.2f", FIGURE_WIDTH, rate);
	else
		add_figure(report->out, "-");
	add_figure(report->out, byte_size(tally->bytes).text);
}

static void add_span_figures(struct report *report, struct tally *tally)
{
	struct durations *durations = &tally->durations;
	const int64_t figures_ns[] = {durations_percentile_ns(durations, 500),
				      durations_percentile_ns(durations, 990), durations->max_ns,
				      (int64_t)tally->total_ns, (int64_t)tally->self_ns};

	add_figure(report->out, grouped(tally->count).text);
	for (size_t i = 0; i < ARRAY_SIZE(figures_ns) - !report->shows_self; i++) {
		if (tally->count)
			add_duration(report->out, figures_ns[i]);
		else
			add_figure(report->out, "-");
	}
	if (report->summary->pairing.has_switches)
		split_add_cells(report->out, &tally->split, FIGURE_WIDTH);
	add_figure(report->out, grouped(tally->never_begun + tally->never_ended).text);
}

static void add_label(struct report *report, const struct tally *tally, bool is_group)
{
	if (is_group)
		text_printf(report->out, "  %s", tally->name);
	else
		text_add_escaped(report->out, tally->name, ESCAPE_BARE);
}

static void widen(struct report *report, const struct tally *tally, bool is_group)
{
	size_t start_off = report->out->length, length;

	add_label(report, tally, is_group);
	length = report->out->length - start_off;
	report->out->length = start_off;
	if (length > (size_t)report->name_width && length <= MAX_NAME_WIDTH)
		report->name_width = (int)length;
}

static void print_row(struct report *report, struct tally *tally, bool is_group,
		      void (*add_figures)(struct report *, struct tally *))
{
	size_t start_off = report->out->length;

	add_label(report, tally, is_group);
	text_align(report->out, start_off, -report->name_width);
	add_figures(report, tally);
	text_add(report->out, "\n");
	output_pass(report->output);
}

static void print_table(struct report *report, const struct tally_set *set,
			const char *const *headings,
			void (*add_figures)(struct report *, struct tally *))
{
	if (!set->sorted_count)
		return;
	report->name_width = FIGURE_WIDTH;
	for (size_t i = 0; i < set->sorted_count; i++) {
		widen(report, set->sorted[i], false);
		for (size_t j = 0; j < set->sorted[i]->group_count; j++)
			widen(report, set->sorted[i]->groups[j], true);
	}
	text_add(report->out, "\n");
	output_style(report->output, STYLE_HEADING);
	text_printf(report->out, "%-*s", report->name_width, *headings);
	while (*++headings)
		add_figure(report->out, *headings);
	output_style(report->output, STYLE_PLAIN);
	text_add(report->out, "\n");
	for (size_t i = 0; i < set->sorted_count; i++) {
		print_row(report, set->sorted[i], false, add_figures);
		for (size_t j = 0; j < set->sorted[i]->group_count; j++)
			print_row(report, set->sorted[i]->groups[j], true, add_figures);
	}
}

static void print_name(struct report *report, const char *name)
{
	output_style(report->output, STYLE_NAME);
	text_add_escaped(report->out, name, ESCAPE_BARE);
	output_style(report->output, STYLE_PLAIN);
}

static void print_histogram(struct report *report, const struct tally *tally)
{
	const struct histogram histogram = durations_histogram(&tally->durations);
	const uint64_t *counts = histogram.counts, most = histogram.most;

	text_add(report->out, "\n");
	print_name(report, tally->name);
	text_add(report->out, "\n");
	for (int i = histogram.first; i < histogram.end; i++) {
		add_duration(report->out, i ? INT64_C(1) << i : 0);
		text_add(report->out, " and up");
		add_figure(report->out, grouped(counts[i]).text);
		text_add(report->out, counts[i] ? "  " : "");
		for (uint64_t bar = 0; bar < (counts[i] * BAR_WIDTH + most - 1) / most; bar++)
			text_add(report->out, "#");
		text_add(report->out, "\n");
	}
}

static void add_losses(const struct map *losses, struct text *out)
{
	for (size_t i = 0; i < losses->count; i++) {
		const struct cpu_loss *loss = losses->records[i];

		text_add(out, "Lost");
		if (loss->cpu != ID_UNKNOWN)
			text_printf(out, " on CPU %" PRId64, loss->cpu);
		if (loss->events || !loss->packets)
			text_printf(out, ": %s event%s",
				    loss->events ? grouped(loss->events).text : "some",
				    plural(loss->events));
		if (loss->packets)
			text_printf(out, "%s %s whole packet%s", loss->events ? "," : ":",
				    grouped(loss->packets).text, plural(loss->packets));
		text_add(out, "\n");
	}
}

static void add_whole_stretches(const struct summary *summary, struct text *out)
{
	const struct coverage *coverage = &summary->coverage;

	if (!coverage->whole_count) {
		text_add(out, "No stretch of the trace is known to be complete\n");
		return;
	}
	text_add(out, "Complete for ");
	text_add_duration(out, coverage->whole_ns);
	if (coverage->whole_count > 1)
		text_printf(out, " in %s stretches, the longest",
			    grouped(coverage->whole_count).text);
	text_add(out, coverage->whole_count > 1 ? " from " : ", from ");
	text_add_fixed(out, elapsed_ns(summary->origin_ns, coverage->longest.from_ns), 9);
	text_add(out, " to ");
	text_add_fixed(out, elapsed_ns(summary->origin_ns, coverage->longest.to_ns), 9);
	text_add(out, "\n");
}

void summary_list_flaws(const struct summary *summary, struct words *flaws)
{
	const struct coverage *coverage = &summary->coverage;

	if (coverage->is_joined_late)
		words_add(flaws,
			  strdup("the live session may have had events before it was joined"));
	else if (coverage->lacks_start && !(coverage->state & (TRACE_CAPPED | TRACE_TRIGGERED)))
		words_add(flaws, strdup("older events were overwritten or removed"));
	if (coverage->lacks_end && !coverage->state)
		words_add(flaws, strdup("some streams stop before the others"));
	for (unsigned int flag = 1; flag && flag <= coverage->state; flag <<= 1) {
		if (coverage->state & flag)
			words_add(flaws, strdup(trace_state_text(flag)));
	}
}

void summary_add_doubts(const struct summary *summary, struct text *out)
{
	struct words flaws = {0};

	add_losses(&summary->losses, out);
	summary_list_flaws(summary, &flaws);
	for (size_t i = 0; i < flaws.count; i++)
		text_printf(out, "Incomplete: %s\n", flaws.items[i]);
	words_fini(&flaws);
	if (!coverage_is_whole(&summary->coverage) && summary->count)
		add_whole_stretches(summary, out);
}

void summary_add_headline(const struct summary *summary, struct text *out)
{
	text_printf(out, "%s event%s in ", grouped(summary->count).text, plural(summary->count));
	text_add_duration(out, elapsed_ns(summary->first_ns, summary->last_ns));
	text_printf(out, ", %s of payload, ", byte_size(summary->bytes).text);
	if (summary->losses.count)
		text_printf(out, "%s lost\n",
			    summary->lost.events ? grouped(summary->lost.events).text : "some");
	else
		text_add(out,
			 coverage_is_whole(&summary->coverage) ? "none lost\n" : "incomplete\n");
}

static void print_sample(struct report *report, const struct slow_span *slow,
			 const struct activity *activity, const struct sample *sample)
{
	struct text *out = report->out;
	size_t start_off = out->length;

	text_add(out, sample->begin_ns < slow->self.begin_ns ? "" : "+");
	text_add_duration(out, elapsed_ns(slow->self.begin_ns, sample->begin_ns));
	text_align(out, start_off, FIGURE_WIDTH + 2);
	if (sample->duration_ns >= 0)
		add_duration(out, sample->duration_ns);
	else
		add_figure(out, activity->is_span ? "no end" : "");
	text_add(out, "  ");
	print_name(report, activity->name);
	text_printf(out, "%s%s", *sample->payload ? ": " : "", sample->payload);
	if (!activity->is_inside)
		text_printf(out, "  (%s)", sample->thread);
	text_add(out, "\n");
}

static void print_activities(struct report *report, const struct slow_span *slow, bool is_inside)
{
	size_t count = 0;

	for (size_t i = 0; i < slow->activities.count; i++) {
		const struct activity *activity = slow->sorted[i];

		if (activity->is_inside != is_inside || ++count > MAX_ACTIVITIES)
			continue;
		if (count == 1)
			text_add(report->out,
				 is_inside ? "   on its thread:\n"
					   : "   meanwhile, on its process's other threads:\n");
		for (size_t j = 0; j < activity->sample_count; j++)
			print_sample(report, slow, activity, &activity->samples[j]);
		if (activity->count > activity->sample_count)
			text_printf(report->out, "%*sand %s more\n", 2 * FIGURE_WIDTH + 4, "",
				    grouped(activity->count - activity->sample_count).text);
	}
	if (count > MAX_ACTIVITIES)
		text_printf(report->out, "%*sand %zu other names, which --json lists\n",
			    2 * FIGURE_WIDTH + 4, "", count - MAX_ACTIVITIES);
}

void summary_print_slow_span(struct output *output, const struct slowest *slowest, size_t idx)
{
	const struct slow_span *slow = &slowest->spans[idx];
	struct text *out = &output->text;
	struct report report = {.output = output, .out = out};

	text_printf(out, "%zu. ", idx + 1);
	print_name(&report, slow->kind->name);
	text_add(out, " took ");
	text_add_duration(out, slow->self.duration_ns);
	text_add(out, ", from ");
	text_add_fixed(out, elapsed_ns(slowest->origin_ns, slow->self.begin_ns), 9);
	text_printf(out, "  (%s)\n", slow->self.thread);
	for (int state = 0; split_is_known(&slow->split) && state < STATE_COUNT; state++) {
		text_printf(out, "%s%s ", state ? ", " : "   ", state_names[state]);
		text_add_duration(out, slow->split.ns[state]);
		text_add(out, state == STATE_COUNT - 1 ? "\n" : "");
	}
	if (*slow->self.payload)
		text_printf(out, "   begin: %s\n", slow->self.payload);
	if (*slow->end.payload)
		text_printf(out, "   end: %s\n", slow->end.payload);
	print_activities(&report, slow, true);
	print_activities(&report, slow, false);
	output_pass(output);
}

/* Self time has a column once it differs from the total. */
static void print_spans(struct report *report)
{
	const struct tally_set *spans = &report->summary->spans;
	static const char *const split_headings[] = {SPLIT_HEADINGS};
	const char *headings[12] = {"SPAN", "COUNT", "P50", "P99", "MAX", "TOTAL"};
	size_t count = 6;
	struct text unpaired = {0};

	report->shows_self = report->summary->options->sort == SORT_SELF;
	for (size_t i = 0; i < spans->sorted_count; i++)
		report->shows_self |= spans->sorted[i]->self_ns != spans->sorted[i]->total_ns;
	if (report->shows_self)
		headings[count++] = "SELF";
	for (int state = 0; report->summary->pairing.has_switches && state < STATE_COUNT; state++)
		headings[count++] = split_headings[state];
	headings[count] = "UNPAIRED";
	print_table(report, spans, headings, add_span_figures);
	if (doubts_add_unpaired(&unpaired, &report->summary->pairing))
		text_printf(report->out, "Unpaired: %s\n", text_string(&unpaired));
	text_fini(&unpaired);
	for (size_t i = 0; i < spans->sorted_count && i < MAX_HISTOGRAMS; i++) {
		if (spans->sorted[i]->count)
			print_histogram(report, spans->sorted[i]);
	}
	if (spans->sorted_count > MAX_HISTOGRAMS)
		text_printf(report->out, "\nOnly %d histograms are drawn; -e chooses others.\n",
			    MAX_HISTOGRAMS);
}

void summary_print_text(struct summary *summary, struct output *output)
{
	struct report report = {.summary = summary, .output = output, .out = &output->text};

	summary_add_headline(summary, report.out);
	if (!coverage_is_whole(&summary->coverage)) {
		output_style(output, STYLE_ALARM);
		summary_add_doubts(summary, report.out);
		output_style(output, STYLE_PLAIN);
	}
	print_table(&report, &summary->events,
		    (const char *[]){"EVENT", "COUNT", "PER SECOND", "BYTES", NULL},
		    add_event_figures);
	print_spans(&report);
	for (size_t i = 0; i < summary->slowest.count; i++) {
		text_add(report.out, "\n");
		summary_print_slow_span(output, &summary->slowest, i);
	}
}
