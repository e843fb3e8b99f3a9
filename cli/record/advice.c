#include "cli/record/advice.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/base/message.h"
#include "common/base/libraries.h"
#include "common/schema/bookkeeping.h"

#define FIRST_ID LTTNG_UST_CTL_MARKER_ID_FIRST_COMPACT
#define MAX_LISTED 40

size_t advice_enabled_count(const struct inventory *inventory)
{
	size_t count = 0;

	for (uint32_t id = FIRST_ID; id < inventory->next_id; id++) {
		const struct lttng_ust_ctl_marker *marker =
			lttng_ust_ctl_marker_by_id(inventory->table, id);

		/* One with no schema repeats an event for another PID namespace. */
		count += marker->schema && !after_prefix(marker->name, SCHED_PREFIX) &&
			 (inventory->options->events.count ||
			  !(after_prefix(marker->name, "lttng_ust_tracef:") ||
			    after_prefix(marker->name, "lttng_ust_tracelog:")));
	}
	return count;
}

bool advice_on_functions(const struct inventory *inventory, uint64_t id_bits)
{
	uint64_t function_bits = 0;

	if (inventory->options->filter ||
	    !words_have(&inventory->options->preloads, FUNCTIONS_LIBRARY))
		return true;
	for (uint32_t id = FIRST_ID; id < inventory->next_id; id++) {
		if (after_prefix(lttng_ust_ctl_marker_by_id(inventory->table, id)->name,
				 "lttng_ust_cyg_profile:"))
			function_bits |= packet_id_bit(id);
	}
	if (!function_bits || function_bits & id_bits)
		return true;
	cli_message(
		"--with functions saw no call; build the program with -finstrument-functions, or "
		"use --probe, which needs no rebuild");
	return false;
}

bool advice_any_matched(const struct inventory *inventory, const struct words *patterns)
{
	for (size_t i = 0; i < patterns->count; i++) {
		if (!words_have(&inventory->unmatched, patterns->items[i]))
			return true;
	}
	return false;
}

/* Takes the word. A list that grows too long ends with "...". */
static void add_to_list(struct words *list, char *word)
{
	if (list->count < MAX_LISTED && !words_have(list, word)) {
		words_add(list, word);
		return;
	}
	if (list->count == MAX_LISTED && !words_have(list, word))
		words_add(list, strdup("..."));
	free(word);
}

/* Patterns that match the name, in the shapes that the mistyped one may have been meant in. */
static void add_candidates(struct words *candidates, const char *pattern, const char *name)
{
	const size_t stem = strcspn(pattern, "*");

	words_add(candidates, strdup(name));
	if (!pattern[stem])
		return;
	words_add(candidates, format("%.*s:*", (int)strcspn(name, ":"), name));
	for (size_t length = stem > 1 ? stem - 1 : 1; length <= stem + 1; length++)
		words_add(candidates, format("%.*s*", (int)length, name));
}

/* An event's name without its provider was taken for a provider's. */
static bool lacks_only_provider(const char *pattern, const char *name)
{
	const char *event = strchr(name, ':');
	const char *rest = event ? after_prefix(pattern, event + 1) : NULL;

	return rest && !strcmp(rest, ":*");
}

/* The result is for free(), or NULL. */
static char *suggest_pattern(const struct words *names, const char *pattern)
{
	struct suggestion suggestion = {.typed = pattern};
	struct words candidates = {0};
	char *best;

	for (size_t i = 0; i < names->count; i++) {
		if (lacks_only_provider(pattern, names->items[i]) ||
		    !strcasecmp(pattern, names->items[i]))
			return must(strdup(names->items[i]));
	}
	for (size_t i = 0; i < names->count; i++)
		add_candidates(&candidates, pattern, names->items[i]);
	for (size_t i = 0; i < candidates.count; i++)
		suggestion_offer(&suggestion, candidates.items[i]);
	best = suggestion.best ? must(strdup(suggestion.best)) : NULL;
	words_fini(&candidates);
	return best;
}

static char *list_providers(const struct words *names)
{
	struct words providers = {0};
	char *list;

	for (size_t i = 0; i < names->count; i++) {
		if (!event_is_bookkeeping(names->items[i]))
			add_to_list(&providers,
				    must(strndup(names->items[i], strcspn(names->items[i], ":"))));
	}
	list = words_join(&providers, ", ");
	words_fini(&providers);
	return list;
}

void advice_on_patterns(const struct inventory *inventory)
{
	for (size_t i = 0; i < inventory->unmatched.count; i++) {
		const char *typed = inventory->unmatched.items[i];
		char *pattern = format("%s%s", typed, strpbrk(typed, ":*") ? "" : ":*");
		char *suggestion = suggest_pattern(&inventory->names, pattern);
		char *providers = list_providers(&inventory->names);

		if (suggestion)
			cli_message("'%s' matched no event; did you mean '%s'?", pattern,
				    suggestion);
		else
			cli_message("'%s' matched no event%s%s", pattern,
				    providers[0] ? "; the providers are: " : "", providers);
		free(pattern);
		free(suggestion);
		free(providers);
	}
}

/* The next event that the filter applies to, or NULL. `*id` starts at 0. */
static const struct lttng_ust_schema_event *next_filtered(const struct inventory *inventory,
							  uint32_t *id)
{
	for (*id = *id ? *id + 1 : FIRST_ID; *id < inventory->next_id; ++*id) {
		const struct lttng_ust_ctl_marker *marker =
			lttng_ust_ctl_marker_by_id(inventory->table, *id);

		if (!inventory->options->wants_addresses || !event_is_bookkeeping(marker->name))
			return inventory->declarations[*id - FIRST_ID].schema;
	}
	return NULL;
}

static void list_fields(struct words *list, const char *prefix,
			const struct lttng_ust_schema_field *fields, uint32_t count)
{
	for (uint32_t i = 0; i < count && list->count <= MAX_LISTED; i++) {
		const struct lttng_ust_schema_field *field = &fields[i];
		char *inner;

		if (!field->structure) {
			add_to_list(list, format("%s%s", prefix, field->name));
			continue;
		}
		inner = format("%s%s%s.", prefix, field->name,
			       field->kind == LTTNG_UST_KIND_STRUCT ? "" : "[0]");
		list_fields(list, inner, field->structure->fields, field->structure->field_count);
		free(inner);
	}
}

/* Returns false, after saying so, if no event has the path. */
static bool check_path(const struct inventory *inventory,
		       const struct lttng_ust_ctl_filter_path *path)
{
	struct suggestion suggestion = {.typed = path->text};
	const struct lttng_ust_schema_event *event;
	struct words fields = {0};
	char *list;

	for (uint32_t id = 0; (event = next_filtered(inventory, &id));) {
		if (lttng_ust_ctl_filter_path_exists(path, event))
			return true;
	}
	for (uint32_t id = 0; (event = next_filtered(inventory, &id));)
		list_fields(&fields, "", event->fields, event->field_count);
	for (size_t i = 0; i < fields.count && i < MAX_LISTED; i++)
		suggestion_offer(&suggestion, fields.items[i]);
	list = words_join(&fields, ", ");
	cli_message("--filter: no matching event has the field '%s'%s%s%s; the fields are: %s",
		    path->text, suggestion.best ? " (did you mean '" : "", suggestion.best ?: "",
		    suggestion.best ? "'?)" : "", list[0] ? list : "none");
	free(list);
	words_fini(&fields);
	return false;
}

/* Each field exists somewhere, but perhaps not together, or not with the type that is needed. */
static bool check_whole(const struct inventory *inventory)
{
	const struct lttng_ust_schema_event *event, *example = NULL;
	struct lttng_ust_ctl_filter_error error, shown;

	for (uint32_t id = 0; (event = next_filtered(inventory, &id));) {
		const int result =
			lttng_ust_ctl_filter_check(inventory->options->filter, event, &error);

		if (!result)
			return true;
		if (!example || result == -EINVAL) {
			example = event;
			shown = error;
		}
	}
	if (example)
		cli_message("--filter can accept none of the matching events; for '%s', at column "
			    "%zu: %s",
			    example->name, shown.column, shown.cause);
	return false;
}

bool advice_on_filter(const struct inventory *inventory)
{
	const struct lttng_ust_ctl_filter_path *paths;
	struct words checked = {0};
	bool all_exist = true;
	size_t count;

	if (!inventory->options->filter || !next_filtered(inventory, &(uint32_t){0}))
		return true;
	paths = lttng_ust_ctl_filter_paths(inventory->options->filter, &count);
	for (size_t i = 0; i < count; i++) {
		if (paths[i].scope != LTTNG_UST_CTL_FILTER_PAYLOAD ||
		    words_have(&checked, paths[i].text))
			continue;
		words_add(&checked, strdup(paths[i].text));
		all_exist &= check_path(inventory, &paths[i]);
	}
	words_fini(&checked);
	return all_exist && check_whole(inventory);
}
