#include "cli/read/span-kind.h"

#include "cli/message.h"
#include "cli/read/selection.h"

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

	for (const struct suffix *suffix = suffixes; suffix < suffixes + COUNT(suffixes);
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

static struct span_kind *add_kind(struct pairing *pairing, char *name, const char *begin_name)
{
	struct span_kind *kind = must(calloc(1, sizeof(*kind)));

	*kind = (struct span_kind){
		.idx = pairing->kind_count, .name = name, .begin_name = begin_name};
	pairing->kinds = must(
		reallocarray(pairing->kinds, pairing->kind_count + 1, sizeof(*pairing->kinds)));
	pairing->kinds[pairing->kind_count++] = kind;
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
	if (!found)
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
static void add_automatic(struct pairing *pairing, const struct catalog *catalog, const bool *named)
{
	struct map candidates = {.record_size = sizeof(struct candidate)};
	struct candidate *candidate;
	bool ends;

	for (size_t i = 0; i < catalog->count; i++) {
		candidate = candidate_of(&candidates, catalog->types[i]->name, &ends);
		if (!candidate)
			continue;
		if (!ends)
			candidate->begin_name = catalog->types[i]->name;
		candidate->has_end |= ends;
		candidate->is_named |= !named || named[i];
		candidate->is_ruled |= pairing->roles[i] != NULL;
	}
	for (size_t i = 0; i < catalog->count; i++) {
		candidate = candidate_of(&candidates, catalog->types[i]->name, &ends);
		if (!candidate || !candidate->begin_name || !candidate->has_end ||
		    !candidate->is_named || candidate->is_ruled)
			continue;
		if (!candidate->kind)
			candidate->kind =
				add_kind(pairing, must(strdup(map_key(&candidates, candidate) + 1)),
					 candidate->begin_name);
		add_role(pairing, i, candidate->kind, ends);
	}
	map_fini(&candidates);
}

bool span_kinds_find(struct pairing *pairing, const struct catalog *catalog,
		     const struct words *rules, const bool *named)
{
	bool valid = true;

	pairing->type_count = catalog->count;
	pairing->roles = must(calloc(catalog->count + 1, sizeof(*pairing->roles)));
	for (size_t i = 0; i < rules->count && valid; i++) {
		struct words parts = {0};

		words_add_split(&parts, rules->items[i], ",");
		valid = parts.count == 2 || parts.count == 3;
		if (!valid)
			cli_message("--span: '%s' is not BEGIN,END[,KEY_FIELD]", rules->items[i]);
		else if (catalog->count)
			valid = add_rule(pairing, catalog, &parts);
		words_fini(&parts);
	}
	add_automatic(pairing, catalog, named);
	return valid;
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
	free(pairing->roles);
	free(pairing->kinds);
}
