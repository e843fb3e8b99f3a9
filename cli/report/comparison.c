#include "cli/report/comparison.h"

#include <math.h>

#include "cli/base/figure.h"

#define LABEL_WIDTH 16
#define FIGURE_WIDTH 12

static const struct {
	const char *label;
	const char *key;
} measures[MEASURE_END] = {
	{"count", "count"}, {"median", "p50_ns"},           {"p90", "p90_ns"},
	{"p99", "p99_ns"},  {"median self", "self_p50_ns"},
};

static int measure_count(const struct compared_span *span)
{
	return span->tallies[0] && span->tallies[1] ? MEASURE_END : MEASURE_COUNT + 1;
}

static bool has_changed(const struct compared_span *span)
{
	for (int i = 0; i < measure_count(span); i++) {
		if (span->changes[i].exceeds_noise)
			return true;
	}
	return false;
}

static struct change sum_of(const struct compared_span *span, bool of_self)
{
	double sums[2] = {0};

	for (int side = 0; side < 2; side++) {
		if (span->tallies[side])
			sums[side] = (double)(of_self ? span->tallies[side]->self_ns
						      : span->tallies[side]->total_ns);
	}
	return (struct change){.before = sums[0], .after = sums[1]};
}

static void add_figure(struct text *out, double figure, bool is_count)
{
	const size_t start_off = out->length;

	if (is_count)
		text_add(out, grouped((uint64_t)figure).text);
	else
		text_add_duration(out, figure < (double)INT64_MAX ? (int64_t)figure : INT64_MAX);
	text_align(out, start_off, FIGURE_WIDTH);
}

static void print_change(struct output *output, const char *label, struct change change,
			 bool is_count)
{
	static const char *const words[2][2] = {{"faster", "slower"}, {"fewer", "more"}};
	const bool has_grown = change.after > change.before;
	struct text *out = &output->text;

	text_printf(out, "  %-*s", LABEL_WIDTH - 2, label);
	add_figure(out, change.before, is_count);
	add_figure(out, change.after, is_count);
	if (isfinite(change_share(change)))
		text_printf(out, "%+*.1f%%", FIGURE_WIDTH - 1, 100 * change_share(change));
	else
		text_printf(out, "%*s", FIGURE_WIDTH, "new");
	if (change.exceeds_noise) {
		output_style(output, has_grown && !is_count ? STYLE_ALARM : STYLE_HEADING);
		text_printf(out, "  %s", words[is_count][has_grown]);
		output_style(output, STYLE_PLAIN);
	}
	text_add(out, "\n");
}

static void print_span(struct output *output, const struct compared_span *span)
{
	struct text *out = &output->text;

	output_style(output, STYLE_NAME);
	text_add_escaped(out, span->name, ESCAPE_BARE);
	output_style(output, STYLE_PLAIN);
	text_add(out, !span->tallies[0]   ? "  (only after)\n"
		      : !span->tallies[1] ? "  (only before)\n"
		      : has_changed(span) ? "\n"
					  : "  (within the noise)\n");
	for (int i = 0; i < measure_count(span); i++)
		print_change(output, measures[i].label, span->changes[i], i == MEASURE_COUNT);
	print_change(output, "total", sum_of(span, false), false);
	print_change(output, "self", sum_of(span, true), false);
	output_pass(output);
}

void comparison_print_text(const struct comparison *comparison, struct output *output)
{
	size_t changed_count = 0;

	for (size_t i = 0; i < comparison->count; i++)
		changed_count += has_changed(&comparison->spans[i]);
	text_printf(&output->text, "%s of %s span%s changed by more than the noise\n\n",
		    grouped(changed_count).text, grouped(comparison->count).text,
		    plural(comparison->count));
	output_style(output, STYLE_HEADING);
	text_printf(&output->text, "%-*s%*s%*s%*s", LABEL_WIDTH, "SPAN", FIGURE_WIDTH, "BEFORE",
		    FIGURE_WIDTH, "AFTER", FIGURE_WIDTH, "CHANGE");
	output_style(output, STYLE_PLAIN);
	text_add(&output->text, "\n");
	for (int changed = 1; changed >= 0; changed--) {
		for (size_t i = 0; i < comparison->count; i++) {
			if (has_changed(&comparison->spans[i]) == changed)
				print_span(output, &comparison->spans[i]);
		}
	}
}

/* Leaves the object open. */
static void add_json_change(struct text *out, const char *key, struct change change)
{
	text_printf(out, ",\"%s\":{\"before\":%.0f,\"after\":%.0f,\"change\":", key, change.before,
		    change.after);
	if (isfinite(change_share(change)))
		text_printf(out, "%.6g", change_share(change));
	else
		text_add(out, "null");
}

void comparison_print_json(const struct comparison *comparison, struct output *output)
{
	struct text *out = &output->text;

	text_printf(out, "{\"failed\":%s,\"spans\":[", comparison->over_count ? "true" : "false");
	for (size_t i = 0; i < comparison->count; i++) {
		const struct compared_span *span = &comparison->spans[i];

		text_add(out, i ? ",{\"name\":" : "{\"name\":");
		text_add_escaped(out, span->name, ESCAPE_JSON);
		text_printf(out, ",\"exceeds_noise\":%s,\"failed\":%s",
			    has_changed(span) ? "true" : "false",
			    span->is_over_limit ? "true" : "false");
		for (int j = 0; j < measure_count(span); j++) {
			add_json_change(out, measures[j].key, span->changes[j]);
			text_printf(out, ",\"exceeds_noise\":%s}",
				    span->changes[j].exceeds_noise ? "true" : "false");
		}
		for (int j = measure_count(span); j < MEASURE_END; j++)
			text_printf(out, ",\"%s\":null", measures[j].key);
		add_json_change(out, "total_ns", sum_of(span, false));
		text_add(out, "}");
		add_json_change(out, "self_ns", sum_of(span, true));
		text_add(out, "}}");
		output_pass(output);
	}
	text_add(out, "]}\n");
}
