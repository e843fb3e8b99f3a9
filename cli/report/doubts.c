#include "cli/report/doubts.h"

#include "cli/base/figure.h"
#include "cli/base/message.h"

#define MAX_KINDS_NAMED 5

const char *const span_fate_keys[SPAN_FATE_COUNT] = {
	[SPAN_ALONE] = "no_partner",      [SPAN_IN_GAP] = "gap",
	[SPAN_ABANDONED] = "no_return",   [SPAN_UNORDERED] = "coarse_clock",
	[SPAN_CROWDED] = "too_many_open",
};

bool doubts_add_unpaired(struct text *out, const struct pairing *pairing)
{
	static const char *const causes[SPAN_FATE_COUNT] = {
		[SPAN_ALONE] = "with no partner in the trace",
		[SPAN_IN_GAP] = "where events may be missing",
		[SPAN_ABANDONED] = "left without a return, as by an exception",
		[SPAN_UNORDERED] = "in an order that the clock is too coarse to tell",
		[SPAN_CROWDED] = "given up because too many spans were open",
	};
	const char *before = "";

	for (int fate = SPAN_PAIRED + 1; fate < SPAN_FATE_COUNT; fate++) {
		if (!pairing->fates[fate])
			continue;
		text_printf(out, "%s%s %s", before, grouped(pairing->fates[fate]).text,
			    causes[fate]);
		before = "; ";
	}
	return *before;
}

/* Best is one whose values would all have found their partners. */
static const struct shared_field *best_key(const struct span_kind *kind)
{
	const struct shared_field *best = NULL;

	for (const struct shared_field *field = kind->shared;
	     field < kind->shared + kind->shared_count; field++) {
		if (field->disagreements &&
		    (!best || (!field->balance != !best->balance
				       ? !field->balance
				       : field->disagreements > best->disagreements)))
			best = field;
	}
	return best;
}

static void add_cure(struct text *out, const struct span_kind *kind, const struct shared_field *key)
{
	char *line =
		format("in %s span%s of %s, the begin and the end differ in '%s'; if that tells "
		       "overlapping spans apart, add --span %s,%s,%s",
		       grouped(key->disagreements).text, plural(key->disagreements), kind->name,
		       key->name, kind->begin_name, kind->end_name, key->name);

	text_add_escaped(out, line, ESCAPE_BARE);
	text_add(out, "\n");
	free(line);
}

static bool lacks_threads(const struct span_kind *kind)
{
	for (size_t i = 0; kind->tie != TIE_KEY && i < kind->role_count; i++) {
		/* A role gets its gaps with its first event. */
		if (kind->roles[i]->gaps && kind->roles[i]->type->channel->tid_idx < 0)
			return true;
	}
	return false;
}

void doubts_add_pairing(struct text *out, const struct pairing *pairing)
{
	bool lacks_thread = false;
	size_t count = 0;

	for (size_t i = 0; i < pairing->kinds.count; i++) {
		const struct span_kind *kind = pairing->kinds.items[i];
		const struct shared_field *key = best_key(kind);

		lacks_thread |= lacks_threads(kind);
		if (key && ++count <= MAX_KINDS_NAMED)
			add_cure(out, kind, key);
	}
	if (count > MAX_KINDS_NAMED)
		text_printf(out, "the same holds for %zu more; choose them with -e\n",
			    count - MAX_KINDS_NAMED);
	if (lacks_thread)
		text_add(out,
			 "the trace has no vtid context, so spans of different threads may be "
			 "mixed up; record with it, or pair with --span BEGIN,END,KEY_FIELD\n");
	if (pairing->echo_count)
		text_printf(out,
			    "%s event%s came again through another channel; spans use each once\n",
			    grouped(pairing->echo_count).text, plural(pairing->echo_count));
}

void doubts_warn_of_pairing(const struct pairing *pairing)
{
	struct text text = {0};

	doubts_add_pairing(&text, pairing);
	for (const char *line = text_string(&text); *line; line = strchr(line, '\n') + 1)
		cli_message("%.*s", (int)strcspn(line, "\n"), line);
	text_fini(&text);
}

void doubts_warn(const struct pairing *pairing, const struct calls *calls)
{
	struct text text = {0};

	if (pairing->has_losses || catalog_lacks_events(pairing->setup.catalog))
		cli_message("the trace is incomplete; `lttng-ust stats` says where");
	if (doubts_add_unpaired(&text, pairing))
		cli_message("unpaired events are left out: %s", text_string(&text));
	text_fini(&text);
	doubts_warn_of_pairing(pairing);
	if (calls && calls->has_too_many)
		cli_message("paths past the first %s count in their callers' self time",
			    grouped(CALLS_MAX_PATHS).text);
	if (calls && calls->is_too_deep)
		cli_message("spans more than %d deep count in their callers' self time",
			    CALLS_MAX_DEPTH);
}
