#include "cli/analysis/span-kind.h"

#include "cli/base/message.h"
#include "cli/analysis/selection.h"

static const struct suffix {
	const char *text;
	char family;
	bool ends;
} suffixes[] = {
	{"entry", 'c', false}, {"return", 'c', true}, {"exit", 'c', true},
	{"begin", 'b', false}, {"end", 'b', true},
};

/* The events that share a stem and a family. */
struct candidate {
	const char *begin_name;
	bool has_end;
	bool is_named;
	bool is_ruled; /* --span has taken one of them */
	struct span_kind *kind;
};

/* The suffix of "app:job_begin" or "job:begin", or NULL. */
static const struct suffix *split(const char *name, size_t *stem_length)
{
	size_t length = strlen(name);

	for (const struct suffix *suffix = suffixes; suffix < suffixes + ARRAY_SIZE(suffixes);
	     suffix++) {
		if (length < strlen(suffix->text) + 2)
			continue;
		*stem_length = length - strlen(suffix->text) - 1;
		if (strchr("_:", name[*stem_length]) &&
		    !strcmp(name + *stem_length + 1, suffix->text))
			return suffix;
	}
	return NULL;
}

size_t span_stem_length(const char *name, bool *ends)
{
	size_t length;
	const struct suffix *suffix = split(name, &length);

	*ends = suffix && suffix->ends;
	return suffix ? length : 0;
}

static struct span_kind *add_kind(struct pairing *pairing, char *name, const char *begin_name)
{
	struct span_kind *kind = must(calloc(1, sizeof(*kind)));

	*kind = (struct span_kind){
		.idx = pairing->kind_count, .name = name, .begin_name = begin_name};
	APPEND(pairing->kinds, pairing->kind_count, kind);
	return kind;
}

static void add_role(struct pairing *pairing, size_t type_idx, const struct span_kind *kind,
		     bool ends)
{
	struct role *role = must(malloc(sizeof(*role))), **link = &pairing->roles[type_idx];

	while (!ends && *link)
		link = &(*link)->next;
	*role = (struct role){kind, ends, *link};
	*link = role;
}

/* The whole name, where the user may have left out the provider. */
static const char *resolve(const struct catalog *catalog, const char *typed)
{
	const char *found = NULL;

	for (size_t i = 0; i < catalog->count; i++) {
		const char *name = catalog->types[i]->name, *colon = strchr(name, ':');

		if (!strcmp(name, typed))
			return name;
		if (!colon || strcmp(colon + 1, typed) != 0)
			continue;
		if (found && strcmp(found, name) != 0) {
			cli_message("--span: '%s' may be %s or %s", typed, found, name);
			return NULL;
		}
		found = name;
	}
	if (!found && catalog_is_complete(catalog))
		selection_report_unknown(typed, catalog);
	return found;
}

static bool add_roles(struct pairing *pairing, const struct catalog *catalog,
		      const struct span_kind *kind, const char *name, bool ends)
{
	bool has_key = !kind->key.path;

	for (size_t i = 0; i < catalog->count; i++) {
		if (!strcmp(catalog->types[i]->name, name)) {
			add_role(pairing, i, kind, ends);
			has_key = has_key || field_ref_is_in(&kind->key, catalog->types[i]);
		}
	}
	if (!has_key)
		cli_message("--span: %s has no field '%s'", name, kind->key.path->text);
	return has_key;
}

static char *name_of_pair(const char *begin, const char *end)
{
	size_t begin_length, end_length;

	if (split(begin, &begin_length) && split(end, &end_length) && begin_length == end_length &&
	    !strncmp(begin, end, begin_length))
		return must(strndup(begin, begin_length));
	return format("%s..%s", begin, end);
}

static bool add_rule(struct pairing *pairing, const struct catalog *catalog,
		     const struct words *parts)
{
	const char *begin = resolve(catalog, parts->items[0]);
	const char *end = begin ? resolve(catalog, parts->items[1]) : NULL;
	struct span_kind *kind;

	if (!end)
		return false;
	kind = add_kind(pairing, name_of_pair(begin, end), begin);
	kind->end_name = end;
	return (parts->count == 2 || field_ref_init(&kind->key, "--span", parts->items[2])) &&
	       add_roles(pairing, catalog, kind, begin, false) &&
	       add_roles(pairing, catalog, kind, end, true);
}

static struct candidate *candidate_of(struct map *candidates, const char *name, bool *ends)
{
	size_t length;
	const struct suffix *suffix = split(name, &length);
	struct candidate *candidate;
	char *key;

	if (!suffix)
		return NULL;
	*ends = suffix->ends;
	key = format("%c%.*s", suffix->family, (int)length, name);
	candidate = map_find(candidates, key, length + 1);
	if (!candidate)
		candidate = map_add(candidates, key, length + 1);
	free(key);
	return candidate;
}

/* A begin with no end among the types is an ordinary event. */
static void add_automatic(struct pairing *pairing, size_t first_idx)
{
	const struct catalog *catalog = pairing->catalog;
	struct map *candidates = &pairing->candidates;
	struct candidate *candidate;
	bool ends;

	for (size_t i = first_idx; i < catalog->count; i++) {
		candidate = candidate_of(candidates, catalog->types[i]->name, &ends);
		if (!candidate)
			continue;
		if (!ends)
			candidate->begin_name = catalog->types[i]->name;
		candidate->has_end |= ends;
		candidate->is_named |= !pairing->selection ||
				       selection_names(pairing->selection, catalog->types[i]);
		candidate->is_ruled |= pairing->roles[i] != NULL;
	}
	for (size_t i = 0; i < catalog->count; i++) {
		candidate = pairing->roles[i]
				    ? NULL
				    : candidate_of(candidates, catalog->types[i]->name, &ends);
		if (!candidate || !candidate->begin_name || !candidate->has_end ||
		    !candidate->is_named || candidate->is_ruled)
			continue;
		if (!candidate->kind)
			candidate->kind =
				add_kind(pairing, must(strdup(map_key(candidates, candidate) + 1)),
					 candidate->begin_name);
		add_role(pairing, i, candidate->kind, ends);
	}
}

static void add_type(struct pairing *pairing)
{
	const size_t idx = pairing->type_count;
	const char *name = pairing->catalog->types[idx]->name;

	APPEND(pairing->roles, pairing->type_count, NULL);
	for (size_t i = 0; i < pairing->kind_count; i++) {
		const struct span_kind *kind = pairing->kinds[i];

		if (kind->end_name && !strcmp(name, kind->begin_name))
			add_role(pairing, idx, kind, false);
		if (kind->end_name && !strcmp(name, kind->end_name))
			add_role(pairing, idx, kind, true);
	}
}

/* Keeps the rule for later if its events may yet come. */
static bool try_rule(struct pairing *pairing, const char *rule)
{
	const size_t kind_count = pairing->kind_count;
	struct words parts = {0};
	bool valid;

	words_add_split(&parts, rule, ",");
	if (parts.count != 2 && parts.count != 3) {
		cli_message("--span: '%s' is not BEGIN,END[,KEY_FIELD]", rule);
		words_fini(&parts);
		return false;
	}
	valid = add_rule(pairing, pairing->catalog, &parts);
	words_fini(&parts);
	if (pairing->kind_count > kind_count || catalog_is_complete(pairing->catalog))
		return valid;
	words_add(&pairing->waiting_rules, strdup(rule));
	return true;
}

bool span_kinds_update(struct pairing *pairing)
{
	const size_t first_idx = pairing->type_count;
	struct words rules = pairing->waiting_rules;
	bool valid = true;

	while (pairing->type_count < pairing->catalog->count)
		add_type(pairing);
	pairing->waiting_rules = (struct words){0};
	for (size_t i = 0; i < rules.count && valid; i++)
		valid = try_rule(pairing, rules.items[i]);
	words_fini(&rules);
	add_automatic(pairing, first_idx);
	return valid;
}

bool span_kinds_find(struct pairing *pairing, const struct words *rules)
{
	pairing->candidates.record_size = sizeof(struct candidate);
	for (size_t i = 0; i < rules->count; i++)
		words_add(&pairing->waiting_rules, strdup(rules->items[i]));
	return span_kinds_update(pairing);
}

void span_kinds_free(struct pairing *pairing)
{
	for (size_t i = 0; i < pairing->type_count; i++) {
		for (struct role *role = pairing->roles[i], *next; role; role = next) {
			next = role->next;
			free(role);
		}
	}
	for (size_t i = 0; i < pairing->kind_count; i++) {
		field_ref_fini(&pairing->kinds[i]->key);
		free(pairing->kinds[i]->name);
		free(pairing->kinds[i]);
	}
	words_fini(&pairing->waiting_rules);
	map_fini(&pairing->candidates);
	free(pairing->roles);
	free(pairing->kinds);
}
