#include "cli/analysis/survey.h"

#include "cli/analysis/fingerprint.h"

/* A kind is judged by this many of its first ends. */
#define ENOUGH_ENDS 20000
/* IDs are remembered in this many slots. A newer one takes the place of an older. */
#define SLOT_COUNT (1 << 20)

struct votes {
	uint64_t begins;
	uint64_t ends;
	uint64_t matches;
};

struct survey {
	struct reader *reader;
	struct span_kinds kinds;
	struct votes *votes; /* by kind */
	uint64_t *slots;
	bool has_losses;
};

struct survey *survey_open(char *const *traces, const struct words *rules)
{
	struct reader *reader = reader_open(traces);
	struct survey *survey;

	if (!reader)
		return NULL;
	survey = must(calloc(1, sizeof(*survey)));
	survey->reader = reader;
	span_kinds_init(&survey->kinds, reader_catalog(reader), rules, NULL);
	survey->votes = must(calloc(survey->kinds.count + 1, sizeof(*survey->votes)));
	survey->slots = must(calloc(SLOT_COUNT, sizeof(*survey->slots)));
	return survey;
}

static void vote(struct survey *survey, const struct role *role, const struct record *record)
{
	struct votes *votes = &survey->votes[role->kind->idx];
	uint64_t print, *slot;

	if (role->kind->tie != TIE_ID || votes->ends >= ENOUGH_ENDS)
		return;
	print = scramble(scramble((uintptr_t)record->thread->process + role->kind->idx) +
			 fingerprint(value_member(record->payload, role->tie_idx)));
	slot = &survey->slots[print % SLOT_COUNT];
	if (!role->ends) {
		votes->begins++;
		*slot = print;
		return;
	}
	votes->ends++;
	votes->matches += *slot == print;
	if (*slot == print)
		*slot = 0;
}

static const struct votes *votes_for(const struct survey *survey, const struct span_kind *kind)
{
	for (size_t i = 0; i < survey->kinds.count; i++) {
		const struct span_kind *own = survey->kinds.items[i];

		if (own->tie == TIE_ID && !strcmp(own->name, kind->name))
			return &survey->votes[i];
	}
	return NULL;
}

bool survey_ids_match_up(struct survey *survey, const struct span_kind *kind, bool had_gap)
{
	const struct votes *votes = votes_for(survey, kind);
	const struct record *record;
	uint64_t possible;

	if (!votes)
		return true;
	while (votes->ends < ENOUGH_ENDS && (record = reader_next(survey->reader))) {
		survey->has_losses |= !record->type;
		if (!record->type || record->type->idx >= survey->kinds.type_count)
			continue;
		for (const struct role *role = survey->kinds.roles[record->type->idx]; role;
		     role = role->next)
			vote(survey, role, record);
	}
	possible = votes->begins < votes->ends ? votes->begins : votes->ends;
	/* Where events are missing, most partners may be too. */
	return votes->matches * (survey->has_losses || had_gap ? 50 : 2) >= possible;
}

void survey_close(struct survey *survey)
{
	if (!survey)
		return;
	span_kinds_fini(&survey->kinds);
	reader_close(survey->reader);
	free(survey->votes);
	free(survey->slots);
	free(survey);
}
