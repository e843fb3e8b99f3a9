#include "cli/record/firings.h"

#include <time.h>

#include "cli/base/figure.h"
#include "cli/base/message.h"
#include "cli/trace/render.h"
#include "common/base/monotonic.h"
#include "common/base/pattern.h"

/* The user may have left out the provider. */
static bool is_name_of(const char *typed, const char *name)
{
	const char *colon = strchr(name, ':');

	return pattern_matches_event(typed, name) || (colon && !strcmp(colon + 1, typed));
}

bool condition_names_event(const struct condition *condition, const struct event_type *type)
{
	return !condition->is_span && !type->is_reserved && is_name_of(condition->name, type->name);
}

bool condition_names_span(const struct condition *condition, const struct span_kind *kind)
{
	struct words parts = {0};
	bool is_named;

	if (!condition->is_span)
		return false;
	words_add_split(&parts, condition->name, ", ");
	if (parts.count > 1)
		is_named = kind->is_ruled && is_name_of(parts.items[0], kind->begin_name) &&
			   is_name_of(parts.items[1], kind->end_name);
	else
		is_named = is_name_of(condition->name, kind->name) ||
			   is_name_of(condition->name, kind->begin_name) ||
			   is_name_of(condition->name, kind->end_name);
	words_fini(&parts);
	return is_named;
}

void firings_add(struct firings *firings, struct firing firing)
{
	size_t idx = firings->listed_count;

	++*(firing.lacks_end ? &firings->unended_count : &firings->count);
	firings->listed_count += idx < FIRINGS_LISTED;
	for (; idx && firings->listed[idx - 1].duration_ns < firing.duration_ns; idx--) {
		if (idx < FIRINGS_LISTED)
			firings->listed[idx] = firings->listed[idx - 1];
	}
	if (idx < FIRINGS_LISTED)
		firings->listed[idx] = firing;
}

/* The time is one that --from takes. */
static void add_firing(struct text *out, const struct firing *firing)
{
	const time_t second = firing->time_ns / NS_PER_S;
	struct tm parts;
	char clock[16];

	strftime(clock, sizeof(clock), "%T", localtime_r(&second, &parts));
	text_printf(out, "\n  %s.", clock);
	text_add_padded(out, firing->time_ns % NS_PER_S / 1000, 6);
	text_add(out, "  ");
	render_thread(out, firing->thread);
	text_printf(out, "  %s", firing->name);
	if (firing->duration_ns >= 0) {
		text_add(out, firing->lacks_end ? " had not ended after " : " took ");
		text_add_duration(out, firing->duration_ns);
	}
	text_add(out, firing->lacks_end ? "; its start is kept" : "");
}

void firings_list(const struct firings *firings)
{
	const struct condition *condition = firings->condition;
	struct text out = {0};

	if (firings->count)
		text_printf(&out, "fired %s time%s", grouped(firings->count).text,
			    plural(firings->count));
	else
		text_add(&out, "never fired");
	if (!firings->count && firings->has_seen_span) {
		text_add(&out, "; the longest span took ");
		text_add_duration(&out, firings->longest_ns);
	}
	if (firings->count + firings->unended_count > FIRINGS_LISTED)
		text_add(&out, condition->is_span ? "; the longest:" : "; the first:");
	for (size_t i = 0; i < firings->listed_count; i++)
		add_firing(&out, &firings->listed[i]);
	cli_message("the trigger '%s' %s", condition->text, text_string(&out));
	text_fini(&out);
}

static bool has_fields(const struct condition *condition, const struct event_type *type)
{
	size_t count = 0;
	const struct lttng_ust_ctl_filter_path *paths =
		condition->filter ? lttng_ust_ctl_filter_paths(condition->filter, &count) : NULL;

	for (size_t i = 0; i < count; i++) {
		if (!field_ref_is_in(&(struct field_ref){.path = &paths[i]}, type))
			return false;
	}
	return true;
}

bool firings_check(const struct firings *firings, const struct span_kinds *kinds)
{
	const struct condition *condition = firings->condition;
	struct suggestion suggestion = {.typed = condition->name};
	const char *unfit = NULL;

	for (size_t i = 0; i < kinds->count; i++) {
		if (condition_names_span(condition, kinds->items[i]))
			return true;
		if (condition->is_span || !strcmp(condition->name, kinds->items[i]->name))
			suggestion_offer(&suggestion, kinds->items[i]->name);
	}
	for (size_t i = 0; !condition->is_span && i < kinds->catalog->count; i++) {
		const struct event_type *type = kinds->catalog->types[i];

		if (condition_names_event(condition, type) && has_fields(condition, type))
			return true;
		unfit = condition_names_event(condition, type) ? type->name : unfit;
		suggestion_offer(&suggestion, type->name);
	}
	if (unfit)
		cli_message("the trigger '%s' cannot fire: %s lacks a field that it names",
			    condition->text, unfit);
	else if (suggestion.best && !strcmp(suggestion.best, condition->name))
		cli_message(
			"the trigger '%s' names a span, and so needs a time, as in '%s > 200ms'",
			condition->text, condition->name);
	else if (suggestion.best)
		cli_message("the trigger '%s' names no %s that was recorded; did you mean '%s'?",
			    condition->text, condition->is_span ? "span" : "event",
			    suggestion.best);
	else
		cli_message("the trigger '%s' names no %s", condition->text,
			    condition->is_span
				    ? "span that was recorded; a span needs both its events, such "
				      "as X_begin and X_end, or a probe with @both"
				    : "event that was recorded");
	return false;
}
