/* One HTML page that needs nothing else. Its size does not depend on the number of events. */
#include <time.h>

#include "cli/base/figure.h"
#include "cli/base/status.h"
#include "cli/report/doubts.h"
#include "cli/report/export.h"
#include "cli/report/flame.h"
#include "cli/report/summary.h"

#define MAX_ROWS 500
#define MAX_HISTOGRAMS 12
#define SLOWEST_COUNT 20
#define MAX_PAYLOAD_LENGTH 2000

/* The build turns each file into a list of its bytes. */
static const unsigned char style[] = {
#include "cli/report/page.css.inc"
};
static const unsigned char script[] = {
#include "cli/report/page.js.inc"
};

static void add_element(struct text *out, const char *tag, const char *class, const char *text)
{
	text_printf(out, "<%s class=\"%s\">", tag, class);
	text_add_escaped(out, text, ESCAPE_XML);
	text_printf(out, "</%s>", tag);
}

/* A paragraph for each line. Empties the text. */
static void add_lines(struct text *out, const char *class, struct text *lines)
{
	char *rest = (char *)text_string(lines);

	for (const char *line; (line = strsep(&rest, "\n")) && *line;)
		add_element(out, "p", class, line);
	lines->length = 0;
}

static void add_occasion(struct text *out, const struct summary *summary)
{
	const struct catalog *catalog = summary->pairing.setup.catalog;
	const time_t start = summary->first_ns / NS_PER_S;
	struct tm parts;
	char date[64];

	if (!summary->count || !catalog->channels[0]->clock.hertz || !localtime_r(&start, &parts))
		return;
	strftime(date, sizeof(date), "%F at %T %Z", &parts);
	text_printf(out, "<p class=\"note\">Recorded on %s", date);
	if (!catalog->has_several_hosts && catalog->channels[0]->host) {
		text_add(out, ", on the host ");
		text_add_escaped(out, catalog->channels[0]->host, ESCAPE_XML);
	}
	text_add(out, "</p>\n");
}

static void add_header(struct text *out, const struct summary *summary)
{
	const struct catalog *catalog = summary->pairing.setup.catalog;
	const char *title = catalog->channel_count == 1 && catalog->channels[0]->program
				    ? catalog->channels[0]->program
				    : summary->options->trace;
	struct text lines = {0};

	text_add(out, "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
		      "<meta name=\"viewport\" content=\"width=device-width\">\n<title>");
	text_add_escaped(out, title, ESCAPE_XML);
	text_add(out, ": where the time went</title>\n<style>\n");
	text_add_bytes(out, style, sizeof(style));
	text_add(out, "</style></head>\n<body>");
	add_element(out, "h1", "name", title);
	add_occasion(out, summary);
	summary_add_headline(summary, &lines);
	add_lines(out, "headline", &lines);
	summary_add_doubts(summary, &lines);
	add_lines(out, "doubt", &lines);
	doubts_add_pairing(&lines, &summary->pairing);
	add_lines(out, "doubt", &lines);
	text_add(&lines, "Unpaired events: ");
	if (doubts_add_unpaired(&lines, &summary->pairing))
		add_lines(out, "note", &lines);
	text_fini(&lines);
}

static void add_flame(struct text *out, struct calls *calls)
{
	struct call *root = calls_root(calls, NULL);

	calls_settle(calls, root);
	text_add(
		out,
		"\n<h2>Flame graph</h2>\n<p class=\"tools\">"
		"<input id=\"search\" type=\"search\" placeholder=\"Search\" aria-label=\"Search\">"
		"<button id=\"reset\" disabled>Reset zoom</button><span id=\"found\"></span></p>\n"
		"<div id=\"flame\">");
	flame_draw(out, root, NULL);
	text_add(out,
		 "</div>\n<p id=\"detail\" class=\"note\">Each frame lies on its caller, and is as "
		 "wide as its total time. Click one to zoom in.</p>\n");
}

static void add_count(struct text *out, uint64_t count)
{
	text_printf(out, "<td data-value=\"%llu\">%s</td>", (unsigned long long)count,
		    grouped(count).text);
}

/* With a `whole_ns`, a bar behind the figure shows its share. */
static void add_duration(struct text *out, int64_t duration_ns, uint64_t whole_ns)
{
	text_printf(out, "<td data-value=\"%lld\"", (long long)duration_ns);
	if (whole_ns)
		text_printf(out, " class=\"share\" style=\"--share:%.1f%%\"",
			    100 * (double)duration_ns / (double)whole_ns);
	text_add(out, ">");
	text_add_duration(out, duration_ns);
	text_add(out, "</td>");
}

static void open_table(struct text *out, const char *title, const char *const *headings)
{
	text_printf(out, "<h2>%s</h2>\n<table><thead><tr>", title);
	for (; *headings; headings++)
		text_printf(out, "<th>%s</th>", *headings);
	text_add(out, "</tr></thead><tbody>\n");
}

static void close_table(struct text *out, size_t row_count)
{
	text_add(out, "</tbody></table>\n");
	if (row_count > MAX_ROWS)
		text_printf(out, "<p class=\"note\">Only the first %d of %s are listed.</p>\n",
			    MAX_ROWS, grouped(row_count).text);
}

static void add_blanks(struct text *out, int count)
{
	while (count--)
		text_add(out, "<td data-value=\"-1\">-</td>");
}

static void add_split(struct text *out, const struct tally *tally)
{
	for (int state = 0; split_is_known(&tally->split) && state < STATE_COUNT; state++)
		add_duration(out, tally->split.ns[state], tally->total_ns);
	add_blanks(out, split_is_known(&tally->split) ? 0 : STATE_COUNT);
}

static void add_spans(struct text *out, const struct tally_set *spans, bool has_switches)
{
	uint64_t most_self_ns = 0;

	for (size_t i = 0; i < spans->sorted_count; i++) {
		if (spans->sorted[i]->self_ns > most_self_ns)
			most_self_ns = spans->sorted[i]->self_ns;
	}
	open_table(out, "Spans",
		   (const char *[]){"Span", "Count", "Total", "Self", "Median", "P90", "P99", "Max",
				    "Unpaired", has_switches ? "Running" : NULL, "Asleep",
				    "Preempted", NULL});
	for (size_t i = 0; i < spans->sorted_count && i < MAX_ROWS; i++) {
		struct tally *tally = spans->sorted[i];

		text_add(out, "<tr>");
		add_element(out, "td", "name", tally->name);
		add_count(out, tally->count);
		if (tally->count) {
			add_duration(out, (int64_t)tally->total_ns, spans->sorted[0]->total_ns);
			add_duration(out, (int64_t)tally->self_ns, most_self_ns);
			add_duration(out, durations_percentile_ns(&tally->durations, 500), 0);
			add_duration(out, durations_percentile_ns(&tally->durations, 900), 0);
			add_duration(out, durations_percentile_ns(&tally->durations, 990), 0);
			add_duration(out, tally->durations.max_ns, 0);
		}
		add_blanks(out, tally->count ? 0 : 6);
		add_count(out, tally->never_begun + tally->never_ended);
		if (has_switches)
			add_split(out, tally);
		text_add(out, "</tr>\n");
	}
	close_table(out, spans->sorted_count);
}

static void add_histogram(struct text *out, const struct tally *tally)
{
	const struct histogram histogram = durations_histogram(&tally->durations);
	const uint64_t *counts = histogram.counts, most = histogram.most;

	text_add(out, "<figure>");
	add_element(out, "figcaption", "name", tally->name);
	for (int i = histogram.first; i < histogram.end; i++) {
		text_add(out, "<div><span>&#8805; ");
		text_add_duration(out, i ? INT64_C(1) << i : 0);
		text_printf(
			out,
			"</span><span><i style=\"width:%.1f%%\"%s></i></span><span>%s</span></div>",
			100 * (double)counts[i] / (double)most, counts[i] ? "" : " hidden",
			grouped(counts[i]).text);
	}
	text_add(out, "</figure>\n");
}

static void add_histograms(struct text *out, const struct tally_set *spans)
{
	size_t count = 0;

	for (size_t i = 0; i < spans->sorted_count && count < MAX_HISTOGRAMS; i++) {
		if (spans->sorted[i]->count < 2)
			continue;
		text_add(out, count++ ? "" : "<h2>Histograms</h2>\n<div class=\"histograms\">\n");
		add_histogram(out, spans->sorted[i]);
	}
	text_add(out, count ? "</div>\n" : "");
}

static void add_payload(struct text *out, const char *payload)
{
	size_t length = strnlen(payload, MAX_PAYLOAD_LENGTH);

	while ((payload[length] & 0xc0) == 0x80)
		length--;
	text_add(out, "<td class=\"payload\">");
	text_add_escaped_bytes(out, payload, length, ESCAPE_XML);
	text_add(out, payload[length] ? "&#8230;</td>" : "</td>");
}

static void add_slowest(struct text *out, const struct slowest *slowest)
{
	open_table(out, "The slowest spans",
		   (const char *[]){"Span", "Took", "From", "Thread", "Begin", "End", NULL});
	for (const struct slow_span *slow = slowest->spans; slow < slowest->spans + slowest->count;
	     slow++) {
		text_add(out, "<tr>");
		add_element(out, "td", "name", slow->kind->name);
		add_duration(out, slow->self.duration_ns, slowest->spans->self.duration_ns);
		add_duration(out, elapsed_ns(slowest->origin_ns, slow->self.begin_ns), 0);
		add_element(out, "td", "thread", slow->self.thread);
		add_payload(out, slow->self.payload);
		add_payload(out, slow->end.payload);
		text_add(out, "</tr>\n");
	}
	close_table(out, slowest->count);
}

static void add_events(struct text *out, const struct tally_set *events)
{
	open_table(out, "Events", (const char *[]){"Event", "Count", "Payload", NULL});
	for (size_t i = 0; i < events->sorted_count && i < MAX_ROWS; i++) {
		const struct tally *tally = events->sorted[i];

		text_add(out, "<tr>");
		add_element(out, "td", "name", tally->name);
		add_count(out, tally->count);
		text_printf(out, "<td data-value=\"%llu\">%s</td></tr>\n",
			    (unsigned long long)tally->bytes, byte_size(tally->bytes).text);
	}
	close_table(out, events->sorted_count);
}

static void add_page(struct text *out, const struct summary *summary)
{
	add_header(out, summary);
	if (summary->slowest.count)
		add_flame(out, summary->calls);
	else
		add_element(out, "p", "note", "There are no spans, so there is no flame graph.");
	if (summary->spans.sorted_count)
		add_spans(out, &summary->spans, summary->pairing.has_switches);
	add_histograms(out, &summary->spans);
	if (summary->slowest.count)
		add_slowest(out, &summary->slowest);
	add_events(out, &summary->events);
	text_add(out, "<script>\n");
	text_add_bytes(out, script, sizeof(script));
	text_add(out, "</script>\n</body></html>\n");
}

int export_page(const struct query *options, struct reader *reader, struct output *output)
{
	struct query own = *options;
	struct calls calls = {0};
	struct summary summary;
	int status = CLI_USAGE;

	own.slowest = SLOWEST_COUNT;
	if (summary_init(&summary, &own, reader_catalog(reader))) {
		summary.calls = &calls;
		summary_read(&summary, reader);
		status = slowest_fetch(&summary.slowest, &own) ? CLI_OK : CLI_FAILED;
	}
	if (status == CLI_OK) {
		add_page(&output->text, &summary);
		doubts_warn(&summary.pairing, &calls);
	}
	calls_fini(&calls);
	summary_fini(&summary);
	return status;
}
