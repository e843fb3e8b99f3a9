/* Rules: which events a channel records, a map counts, or a notifier reports. */
#include <string.h>

#include "common/base/pattern.h"
#include "liblttng-ust-common/lock.h"
#include "liblttng-ust/session/objects.h"

static struct rule **list_of(const struct rule *rule)
{
	if (rule->map)
		return &rule->map->rules;
	return rule->channel ? &rule->channel->rules : &rule->owner->notifiers;
}

static int add_copy(const struct rule *model, struct rule **result)
{
	size_t size = strlen(model->match.pattern) + 1;
	struct rule *rule = malloc(sizeof(*rule) + size + model->key.left), **link;

	if (!rule)
		return -ENOMEM;
	*rule = *model;
	rule->match.pattern = memcpy(rule + 1, model->match.pattern, size);
	if (model->key.left)
		rule->key.next =
			memcpy((char *)(rule + 1) + size, model->key.next, model->key.left);
	lttng_ust_lock();
	for (link = list_of(rule); *link; link = &(*link)->next)
		;
	*link = rule;
	lttng_ust_unlock();
	*result = rule;
	return 0;
}

int rule_create(struct channel *channel, const struct rule_match *match, struct rule **rule)
{
	return add_copy(&(struct rule){.owner = channel->session->owner,
				       .channel = channel,
				       .match = *match},
			rule);
}

int rule_create_counting(struct map *map, const struct rule_match *match, struct wire_cursor key,
			 struct rule **rule)
{
	return add_copy(
		&(struct rule){
			.owner = map->session->owner, .map = map, .key = key, .match = *match},
		rule);
}

int rule_create_notifier(struct owner *owner, const struct rule_match *match,
			 struct notifier_sink *sink, uint64_t token, uint64_t error_idx,
			 struct rule **rule)
{
	return add_copy(&(struct rule){.owner = owner,
				       .notifier = {sink, token, error_idx},
				       .match = *match},
			rule);
}

static void code_list_free(struct code_list *list)
{
	for (size_t i = 0; i < list->count; i++)
		free(list->codes[i]);
	free(list->codes);
}

void rules_free(struct rule *list)
{
	for (struct rule *rule = list, *next; rule; rule = next) {
		next = rule->next;
		for (size_t i = 0; i < rule->exclusion_count; i++)
			free(rule->exclusions[i]);
		free(rule->exclusions);
		code_list_free(&rule->filters);
		code_list_free(&rule->captures);
		free(rule);
	}
}

void rule_destroy(struct rule *rule)
{
	int patience_ms = rule->channel || rule->map ? 0 : RCU_FOREVER;
	struct rule **link;

	lttng_ust_lock();
	for (link = list_of(rule); *link != rule; link = &(*link)->next)
		;
	*link = rule->next;
	rule->next = NULL;
	rules_free(rule);
	objects_withdraw_and_unlock(patience_ms);
}

void rule_set_enabled(struct rule *rule, bool enabled)
{
	lttng_ust_lock();
	rule->owner->changed |= rule->enabled != enabled;
	rule->enabled = enabled;
	lttng_ust_unlock();
}

int rule_add_exclusion(struct rule *rule, const char *pattern)
{
	char *copy = strdup(pattern), **larger;

	if (!copy)
		return -ENOMEM;
	lttng_ust_lock();
	larger = reallocarray(rule->exclusions, rule->exclusion_count + 1, sizeof(*larger));
	if (larger) {
		larger[rule->exclusion_count++] = copy;
		rule->exclusions = larger;
		rule->owner->changed |= rule->enabled;
	} else {
		free(copy);
	}
	lttng_ust_unlock();
	return larger ? 0 : -ENOMEM;
}

static int add_code(struct rule *rule, struct code_list *list, const struct bytecode *code)
{
	struct bytecode *copy = malloc(sizeof(*code) + code->length), **larger;

	if (!copy)
		return -ENOMEM;
	memcpy(copy, code, sizeof(*code) + code->length);
	lttng_ust_lock();
	larger = reallocarray(list->codes, list->count + 1, sizeof(*larger));
	if (larger) {
		size_t idx = list->count++;

		for (; idx && larger[idx - 1]->seqnum > copy->seqnum; idx--)
			larger[idx] = larger[idx - 1];
		larger[idx] = copy;
		list->codes = larger;
		rule->owner->changed |= rule->enabled;
	} else {
		free(copy);
	}
	lttng_ust_unlock();
	return larger ? 0 : -ENOMEM;
}

int rule_add_filter(struct rule *rule, const struct bytecode *code)
{
	return add_code(rule, &rule->filters, code);
}

int rule_add_capture(struct rule *rule, const struct bytecode *code)
{
	if (rule->channel || rule->map)
		return -EINVAL;
	if (rule->captures.count == RULE_MAX_CAPTURES)
		return -E2BIG;
	return add_code(rule, &rule->captures, code);
}

static bool level_matches(const struct rule_match *match, int loglevel)
{
	if (match->levels == WIRE_LEVELS_ALL || match->loglevel == -1)
		return true;
	return match->levels == WIRE_LEVELS_UP_TO ? loglevel <= match->loglevel
						  : loglevel == match->loglevel;
}

static bool name_matches(const struct rule *rule, const char *pattern, const char *name)
{
	return rule->match.has_command_syntax ? pattern_matches_event(pattern, name)
					      : pattern_matches_stars(pattern, name, strlen(name));
}

bool rule_selects(const struct rule *rule, const struct lttng_ust_schema_event *schema)
{
	if (!rule->enabled || !schema->name || !level_matches(&rule->match, schema->loglevel) ||
	    !name_matches(rule, rule->match.pattern, schema->name))
		return false;
	for (size_t i = 0; i < rule->exclusion_count; i++) {
		if (name_matches(rule, rule->exclusions[i], schema->name))
			return false;
	}
	return true;
}

bool rules_select(const struct rule *list, const struct lttng_ust_schema_event *schema)
{
	while (list && !rule_selects(list, schema))
		list = list->next;
	return list;
}
