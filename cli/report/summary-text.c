/* A summary as tables for people. */
#include <inttypes.h>

#include "cli/analysis/summary.h"
#include "cli/base/figure.h"
#include "cli/trace/render.h"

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
				      (int64_t)durations->total_ns};

	add_figure(report->out, grouped(tally->count).text);
	for (size_t i = 0; i < ARRAY_SIZE(figures_ns); i++) {
		if (tally->count)
			add_duration(report->out, figures_ns[i]);
		else
			add_figure(report->out, "-");
	}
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
	uint64_t counts[DURATION_OCTAVES], most = 1;
	int first = -1, last = -1;

	durations_by_octave(&tally->durations, counts);
	for (int i = 0; i < DURATION_OCTAVES; i++) {
		most = counts[i] > most ? counts[i] : most;
		first = first < 0 && counts[i] ? i : first;
		last = counts[i] ? i : last;
	}
	text_add(report->out, "\n");
	print_name(report, tally->name);
	text_add(report->out, "\n");
	for (int i = first; i >= 0 && i <= last; i++) {
		add_duration(report->out, i ? INT64_C(1) << i : 0);
		text_add(report->out, " and up");
		add_figure(report->out, grouped(counts[i]).text);
		text_add(report->out, counts[i] ? "  " : "");
		for (uint64_t bar = 0; bar < (counts[i] * BAR_WIDTH + most - 1) / most; bar++)
			text_add(report->out, "#");
		text_add(report->out, "\n");
	}
}

static void print_losses(struct report *report)
{
	const struct map *losses = &report->summary->losses;

	for (size_t i = 0; i < losses->count; i++) {
		const struct cpu_loss *loss = losses->records[i];

		output_style(report->output, STYLE_ALARM);
		text_add(report->out, "Lost");
		if (loss->cpu != ID_UNKNOWN)
			text_printf(report->out, " on CPU %" PRId64, loss->cpu);
		if (loss->events || !loss->packets)
			text_printf(report->out, ": %s event%s",
				    loss->events ? grouped(loss->events).text : "some",
				    plural(loss->events));
		if (loss->packets)
			text_printf(report->out, "%s %s whole packet%s", loss->events ? "," : ":",
				    grouped(loss->packets).text, plural(loss->packets));
		output_style(report->output, STYLE_PLAIN);
		text_add(report->out, "\n");
	}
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
	if (!activity->is_inside) {
		text_add(out, "  (");
		render_thread(out, sample->thread);
		text_add(out, ")");
	}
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

static void print_slow_span(struct report *report, const struct slowest *slowest, size_t idx)
{
	const struct slow_span *slow = &slowest->spans[idx];
	struct text *out = report->out;

	text_printf(out, "\n%zu. ", idx + 1);
	print_name(report, slow->kind->name);
	text_add(out, " took ");
	text_add_duration(out, slow->self.duration_ns);
	text_add(out, ", from ");
	text_add_fixed(out, elapsed_ns(reader_origin_ns(slowest->reader), slow->self.begin_ns), 9);
	text_add(out, "  (");
	render_thread(out, slow->self.thread);
	text_add(out, ")\n");
	if (*slow->self.payload)
		text_printf(out, "   begin: %s\n", slow->self.payload);
	if (*slow->end_payload)
		text_printf(out, "   end: %s\n", slow->end_payload);
	print_activities(report, slow, true);
	print_activities(report, slow, false);
	output_pass(report->output);
}

void summary_print_text(struct summary *summary, struct output *output)
{
	struct report report = {summary, output, &output->text, 0};
	const struct tally_set *spans = &summary->spans;

	text_printf(report.out, "%s event%s in ", grouped(summary->count).text,
		    plural(summary->count));
	text_add_duration(report.out, elapsed_ns(summary->first_ns, summary->last_ns));
	text_printf(report.out, ", %s of payload, %s lost\n", byte_size(summary->bytes).text,
		    summary->lost.events    ? grouped(summary->lost.events).text
		    : summary->losses.count ? "some"
					    : "none");
	print_losses(&report);
	print_table(&report, &summary->events,
		    (const char *[]){"EVENT", "COUNT", "PER SECOND", "BYTES", NULL},
		    add_event_figures);
	print_table(
		&report, spans,
		(const char *[]){"SPAN", "COUNT", "P50", "P99", "MAX", "TOTAL", "UNPAIRED", NULL},
		add_span_figures);
	for (size_t i = 0; i < spans->sorted_count && i < MAX_HISTOGRAMS; i++) {
		if (spans->sorted[i]->count)
			print_histogram(&report, spans->sorted[i]);
	}
	if (spans->sorted_count > MAX_HISTOGRAMS)
		text_printf(report.out, "\nOnly %d histograms are drawn; -e chooses others.\n",
			    MAX_HISTOGRAMS);
	for (size_t i = 0; i < summary->slowest.count; i++)
		print_slow_span(&report, &summary->slowest, i);
}
