/* A summary as one JSON object. */
#include <inttypes.h>

#include "cli/report/doubts.h"
#include "cli/report/split.h"
#include "cli/report/summary.h"

static void add_event_figures(struct summary *summary, struct text *out, struct tally *tally)
{
	text_printf(out, ",\"count\":%" PRIu64 ",\"per_second\":%.9g,\"bytes\":%" PRIu64,
		    tally->count, summary_rate(summary, tally->count), tally->bytes);
}

static void add_histogram(struct text *out, const struct durations *durations)
{
	const struct histogram histogram = durations_histogram(durations);
	const uint64_t *counts = histogram.counts;
	const char *comma = "";

	text_add(out, ",\"histogram\":[");
	for (int i = 0; i < DURATION_OCTAVES; i++) {
		if (!counts[i])
			continue;
		text_printf(out,
			    "%s{\"from_ns\":%" PRIu64 ",\"to_ns\":%" PRIu64 ",\"count\":%" PRIu64
			    "}",
			    comma, i ? UINT64_C(1) << i : 0, UINT64_C(2) << i, counts[i]);
		comma = ",";
	}
	text_add(out, "]");
}

static void add_span_figures(struct summary *summary, struct text *out, struct tally *tally)
{
	struct durations *durations = &tally->durations;
	const struct {
		const char *name;
		int64_t value_ns;
	} figures[] = {
		{"min", durations->min_ns},
		{"p50", durations_percentile_ns(durations, 500)},
		{"p90", durations_percentile_ns(durations, 900)},
		{"p99", durations_percentile_ns(durations, 990)},
		{"max", durations->max_ns},
		{"total", (int64_t)tally->total_ns},
		{"self", (int64_t)tally->self_ns},
	};

	(void)summary;
	text_printf(out,
		    ",\"count\":%" PRIu64 ",\"unpaired\":%" PRIu64 ",\"never_ended\":%" PRIu64
		    ",\"never_begun\":%" PRIu64,
		    tally->count, tally->never_ended + tally->never_begun, tally->never_ended,
		    tally->never_begun);
	for (int fate = SPAN_PAIRED + 1; fate < SPAN_FATE_COUNT; fate++)
		text_printf(out, "%s\"%s\":%" PRIu64,
			    fate == SPAN_PAIRED + 1 ? ",\"unpaired_causes\":{" : ",",
			    span_fate_keys[fate], tally->fates[fate]);
	text_add(out, "}");
	for (size_t i = 0; i < ARRAY_SIZE(figures); i++) {
		text_printf(out, ",\"%s_ns\":", figures[i].name);
		if (tally->count)
			text_add_signed(out, figures[i].value_ns);
		else
			text_add(out, "null");
	}
	split_add_json(out, &tally->split);
	add_histogram(out, durations);
}

static void open_object(struct text *out, size_t idx, const char *name)
{
	text_add(out, idx ? ",{\"name\":" : "{\"name\":");
	text_add_escaped(out, name, ESCAPE_JSON);
}

static void print_set(struct summary *summary, struct output *output, const struct tally_set *set,
		      void (*add_figures)(struct summary *, struct text *, struct tally *))
{
	struct text *out = &output->text;

	for (size_t i = 0; i < set->sorted_count; i++) {
		struct tally *total = set->sorted[i];

		open_object(out, i, total->name);
		add_figures(summary, out, total);
		text_add(out, ",\"groups\":[");
		for (size_t j = 0; j < total->group_count; j++) {
			text_printf(out, "%s{\"value\":%s", j ? "," : "", total->groups[j]->name);
			add_figures(summary, out, total->groups[j]);
			text_add(out, "}");
			output_pass(output);
		}
		text_add(out, "]}");
		output_pass(output);
	}
}

static void add_number_or_null(struct text *out, const char *name, int64_t number)
{
	text_printf(out, "\"%s\":", name);
	if (number == ID_UNKNOWN)
		text_add(out, "null");
	else
		text_add_signed(out, number);
	text_add(out, ",");
}

static void add_sample(struct text *out, const struct sample *sample)
{
	text_printf(out, "\"time_ns\":%" PRId64 ",", sample->begin_ns);
	add_number_or_null(out, "duration_ns", sample->duration_ns);
	text_printf(out, "%s,%s", sample->thread, sample->payload);
}

static void add_activity(struct text *out, size_t idx, const struct activity *activity)
{
	open_object(out, idx, activity->name);
	text_printf(out, ",\"is_span\":%s,\"same_thread\":%s,\"count\":%" PRIu64 ",\"samples\":[",
		    activity->is_span ? "true" : "false", activity->is_inside ? "true" : "false",
		    activity->count);
	for (size_t i = 0; i < activity->sample_count; i++) {
		text_add(out, i ? ",{" : "{");
		add_sample(out, &activity->samples[i]);
		text_add(out, "}");
	}
	text_add(out, "]}");
}

void summary_add_json_slow_span(struct text *out, const struct slow_span *slow)
{
	text_add(out, "\"name\":");
	text_add_escaped(out, slow->kind->name, ESCAPE_JSON);
	text_add(out, ",");
	add_sample(out, &slow->self);
	split_add_json(out, &slow->split);
	text_printf(out, ",\"end\":{%s}", slow->end.payload);
}

static void print_slowest(struct output *output, const struct slowest *slowest)
{
	struct text *out = &output->text;

	for (size_t i = 0; i < slowest->count; i++) {
		const struct slow_span *slow = &slowest->spans[i];

		text_add(out, i ? ",{" : "{");
		summary_add_json_slow_span(out, slow);
		text_add(out, ",\"meanwhile\":[");
		for (size_t j = 0; j < slow->activities.count; j++)
			add_activity(out, j, slow->sorted[j]);
		text_add(out, "]}");
		output_pass(output);
	}
}

static void add_loss(struct text *out, const struct cpu_loss *loss)
{
	text_printf(out, "\"lost_events\":%" PRIu64 ",\"lost_packets\":%" PRIu64, loss->events,
		    loss->packets);
}

static void add_coverage(struct text *out, const struct summary *summary)
{
	const struct coverage *coverage = &summary->coverage;
	struct words flaws = {0};

	text_printf(out, ",\"is_complete\":%s,\"flaws\":[",
		    coverage_is_whole(coverage) ? "true" : "false");
	summary_list_flaws(summary, &flaws);
	for (size_t i = 0; i < flaws.count; i++) {
		text_add(out, i ? "," : "");
		text_add_escaped(out, flaws.items[i], ESCAPE_JSON);
	}
	words_fini(&flaws);
	text_add(out, "],\"complete\":[");
	for (size_t i = 0; summary->count && i < coverage->whole_count; i++)
		text_printf(out, "%s{\"from_ns\":%" PRId64 ",\"to_ns\":%" PRId64 "}", i ? "," : "",
			    coverage->whole[i].from_ns, coverage->whole[i].to_ns);
	text_add(out, "]");
}

void summary_print_json(struct summary *summary, struct output *output)
{
	struct text *out = &output->text;

	text_printf(out,
		    "{\"count\":%" PRIu64 ",\"bytes\":%" PRIu64 ",\"time_ns\":%" PRId64
		    ",\"duration_ns\":%" PRId64 ",",
		    summary->count, summary->bytes, summary->first_ns,
		    elapsed_ns(summary->first_ns, summary->last_ns));
	add_loss(out, &summary->lost);
	add_coverage(out, summary);
	text_add(out, ",\"losses\":[");
	for (size_t i = 0; i < summary->losses.count; i++) {
		const struct cpu_loss *loss = summary->losses.records[i];

		text_add(out, i ? ",{" : "{");
		add_number_or_null(out, "cpu_id", loss->cpu);
		add_loss(out, loss);
		text_add(out, "}");
	}
	text_add(out, "],\"events\":[");
	print_set(summary, output, &summary->events, add_event_figures);
	text_add(out, "],\"spans\":[");
	print_set(summary, output, &summary->spans, add_span_figures);
	text_add(out, "],\"slowest\":[");
	print_slowest(output, &summary->slowest);
	text_add(out, "]}\n");
}
