#include "cli/record/rules.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const bookkeeping[] = {"lttng_ust_statedump:*", "lttng_ust_lib:*"};

struct rule {
	struct lttng_ust_abi_event event;
	struct lttng_ust_abi_event_exclusion *exclusion; /* or NULL */
	struct lttng_ust_abi_filter_bytecode *filter;    /* the set's, or NULL */
};

struct rules {
	struct lttng_ust_abi_filter_bytecode *filter;
	size_t count;
	struct rule items[];
};

bool pattern_matches(const char *pattern, const char *name)
{
	char glob[2 * LTTNG_UST_MAX_NAME_LENGTH + 3], *out = glob;

	for (; *pattern && out < glob + sizeof(glob) - 2; pattern++) {
		if (pattern[0] == '\\' && pattern[1])
			*out++ = *pattern++;
		else if (strchr("?[\\", *pattern))
			*out++ = '\\';
		*out++ = *pattern;
	}
	*out = '\0';
	return !fnmatch(glob, name, 0);
}

bool rules_is_bookkeeping(const char *event_name)
{
	return pattern_matches(bookkeeping[0], event_name) ||
	       pattern_matches(bookkeeping[1], event_name);
}

static struct lttng_ust_abi_filter_bytecode *wrap_filter(const struct lttng_ust_ctl_filter *filter)
{
	uint32_t length, reloc_offset;
	const unsigned char *code = lttng_ust_ctl_filter_bytecode(filter, &length, &reloc_offset);
	struct lttng_ust_abi_filter_bytecode *bytecode =
		must(calloc(1, sizeof(*bytecode) + length));

	bytecode->len = length;
	bytecode->reloc_offset = reloc_offset;
	memcpy(bytecode + 1, code, length);
	return bytecode;
}

static struct lttng_ust_abi_event_exclusion *wrap_exclusions(const struct words *patterns,
							     bool with_bookkeeping)
{
	const size_t count = patterns->count + (with_bookkeeping ? COUNT(bookkeeping) : 0);
	struct lttng_ust_abi_event_exclusion *exclusion;

	if (!count)
		return NULL;
	exclusion = must(calloc(1, sizeof(*exclusion) + count * LTTNG_UST_ABI_SYM_NAME_LEN));
	exclusion->count = count;
	for (size_t i = 0; i < count; i++)
		snprintf((char *)(exclusion + 1) + i * LTTNG_UST_ABI_SYM_NAME_LEN,
			 LTTNG_UST_ABI_SYM_NAME_LEN, "%s",
			 i < patterns->count ? patterns->items[i]
					     : bookkeeping[i - patterns->count]);
	return exclusion;
}

static struct rule *add_rule(struct rules *rules, const struct options *options,
			     const char *pattern)
{
	struct rule *rule = &rules->items[rules->count++];
	const bool names_our_providers =
		after_prefix(pattern, "lttng_ust_") || strstr(pattern, "statedump");

	snprintf(rule->event.name, sizeof(rule->event.name), "%s", pattern);
	rule->event.instrumentation = LTTNG_UST_ABI_TRACEPOINT;
	rule->event.loglevel_type = LTTNG_UST_ABI_LOGLEVEL_ALL;
	rule->event.loglevel = -1;
	rule->exclusion =
		wrap_exclusions(&options->exclusions, !names_our_providers && strchr(pattern, '*'));
	return rule;
}

static void add_narrowed_rule(struct rules *rules, const struct options *options,
			      const char *pattern)
{
	struct rule *rule = add_rule(rules, options, pattern);

	if (options->loglevel >= 0) {
		rule->event.loglevel_type = LTTNG_UST_ABI_LOGLEVEL_RANGE;
		rule->event.loglevel = options->loglevel;
	}
	rule->filter = rules->filter;
}

/* Whether the user has chosen among the events of this pattern's provider. */
static bool is_provider_named(const struct words *patterns, const char *pattern)
{
	const size_t length = strcspn(pattern, ":") + 1;

	for (size_t i = 0; i < patterns->count; i++) {
		if (!strncmp(patterns->items[i], pattern, length))
			return true;
	}
	return false;
}

struct rules *rules_create(const struct options *options)
{
	const struct words *chosen = &options->events, *implied = &options->implied_events;
	const size_t most = 1 + chosen->count + implied->count + COUNT(bookkeeping);
	struct rules *rules = must(calloc(1, sizeof(*rules) + most * sizeof(struct rule)));

	rules->filter = options->filter ? wrap_filter(options->filter) : NULL;
	if (!chosen->count)
		add_narrowed_rule(rules, options, "*");
	for (size_t i = 0; i < chosen->count; i++)
		add_narrowed_rule(rules, options, chosen->items[i]);
	for (size_t i = 0; chosen->count && i < implied->count; i++) {
		if (!is_provider_named(chosen, implied->items[i]))
			add_narrowed_rule(rules, options, implied->items[i]);
	}
	for (size_t i = 0; options->wants_addresses && i < COUNT(bookkeeping); i++)
		add_rule(rules, options, bookkeeping[i]);
	return rules;
}

void rules_destroy(struct rules *rules)
{
	for (size_t i = 0; i < rules->count; i++)
		free(rules->items[i].exclusion);
	free(rules->filter);
	free(rules);
}

void object_destroy(struct lttng_ust_abi_object_data *object)
{
	if (object)
		lttng_ust_ctl_release_object(-1, object);
	free(object);
}

int rules_send(const struct rules *rules, int sock, struct lttng_ust_abi_object_data *channel)
{
	int result = 0;

	for (size_t i = 0; !result && i < rules->count; i++) {
		struct rule rule = rules->items[i];
		struct lttng_ust_abi_object_data *object = NULL;

		result = lttng_ust_ctl_create_event(sock, &rule.event, channel, &object);
		if (!result && rule.exclusion)
			result = lttng_ust_ctl_set_exclusion(sock, rule.exclusion, object);
		if (!result && rule.filter)
			result = lttng_ust_ctl_set_filter(sock, rule.filter, object);
		if (!result)
			result = lttng_ust_ctl_enable(sock, object);
		object_destroy(object);
	}
	return result;
}
