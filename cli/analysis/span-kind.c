#include "cli/analysis/span-kind.h"

#include "cli/base/message.h"
#include "common/base/pattern.h"
#include "common/schema/bookkeeping.h"

#define FUNCTION_EVENTS_PREFIX "lttng_ust_cyg_profile"

enum suffix {
	ENTRY,
	ENTER,
	BEGIN,
	START,
	RETURN,
	EXIT,
	END,
	STOP,
	SUFFIX_COUNT,
};

static const char *const suffixes[] = {"entry",  "enter", "begin", "start",
				       "return", "exit",  "end",   "stop"};

/* An event serves the first of these that it can. */
static const struct couple {
	enum suffix begin;
	unsigned int ends; /* a bit for each */
} couples[] = {
	{ENTRY, 1 << RETURN | 1 << EXIT},
	{ENTER, 1 << EXIT},
	{BEGIN, 1 << END},
	{START, 1 << STOP},
	{START, 1 << END},
};

/* The events whose names differ only in their suffix. The masks have a bit for each suffix. */
struct stem {
	const char *names[SUFFIX_COUNT];
	struct span_kind *kinds[SUFFIX_COUNT];
	unsigned int present;
	unsigned int selected;
	unsigned int ruled;
	unsigned int taken;
	const struct event_type **idle_types; /* with no role yet */
	size_t idle_count;
};

/* The suffix of "app:job_begin" or "job:begin", or -1. */
static int split(const char *name, size_t *stem_length)
{
	const size_t length = strlen(name);

	for (int suffix = 0; suffix < SUFFIX_COUNT; suffix++) {
		if (length < strlen(suffixes[suffix]) + 2)
			continue;
		*stem_length = length - strlen(suffixes[suffix]) - 1;
		if (strchr("_:", name[*stem_length]) &&
		    !strcmp(name + *stem_length + 1, suffixes[suffix]))
			return suffix;
	}
	return -1;
}

size_t span_stem_length(const char *name, bool *ends)
{
	size_t length;
	const int suffix = event_is_bookkeeping(name) ? -1 : split(name, &length);

	*ends = suffix >= RETURN;
	return suffix < 0 ? 0 : length;
}

/* The length of the stem that two names share, or 0. */
static size_t common_stem(const char *begin, const char *end)
{
	size_t begin_length, end_length;

	return split(begin, &begin_length) >= 0 && split(end, &end_length) >= 0 &&
			       begin_length == end_length && !strncmp(begin, end, begin_length)
		       ? begin_length
		       : 0;
}

struct span_kind *span_kinds_add(struct span_kinds *kinds, char *name, const char *begin_name,
				 const char *end_name)
{
	struct span_kind *kind = must(calloc(1, sizeof(*kind)));

	kind->idx = kinds->count;
	kind->name = name;
	kind->begin_name = begin_name;
	kind->end_name = end_name;
	APPEND(kinds->items, kinds->count, kind);
	return kind;
}

static void add_role(struct span_kinds *kinds, const struct event_type *type,
		     struct span_kind *kind, bool ends)
{
	struct role *role = must(malloc(sizeof(*role))), **link = &kinds->roles[type->idx];

	while (!ends && *link)
		link = &(*link)->next;
	*role = (struct role){.kind = kind, .type = type, .ends = ends, .next = *link};
	*link = role;
	kinds->roles[type->idx]->is_plain = false;
	APPEND(kind->roles, kind->role_count, role);
	kind->is_in_channels |= type->channel != kind->roles[0]->type->channel;
	kind->has_new_roles = true;
}

static bool all_have(const struct span_kind *kind, const char *field)
{
	for (size_t i = 0; i < kind->role_count; i++) {
		if (shape_member(&kind->roles[i]->type->payload, field) < 0)
			return false;
	}
	return true;
}

static bool is_call(const struct span_kind *kind)
{
	size_t length;

	return common_stem(kind->begin_name, kind->end_name) &&
	       split(kind->begin_name, &length) == ENTRY &&
	       split(kind->end_name, &length) >= RETURN;
}

static enum span_tie choose_tie(const struct span_kind *kind)
{
	if (kind->key.path)
		return TIE_KEY;
	if (is_call(kind) && all_have(kind, PROBE_FRAME_FIELD))
		return TIE_FRAME;
	if (is_call(kind) && !kind->is_ruled && after_prefix(kind->name, FUNCTION_EVENTS_PREFIX))
		return TIE_FUNCTION;
	return !kind->ids_differ && all_have(kind, "id") ? TIE_ID : TIE_THREAD;
}

/* Between two events of one name, fields are meant to differ. */
static void find_shared(struct span_kind *kind)
{
	const struct shape *payload = &kind->roles[0]->type->payload;
	const bool compares =
		kind->tie == TIE_THREAD && strcmp(kind->begin_name, kind->end_name) != 0;

	kind->shared_count = 0;
	for (size_t i = 0; compares && i < payload->child_count; i++) {
		const struct shape *member = &payload->children[i];
		struct shared_field *shared = &kind->shared[kind->shared_count];

		if (member->is_implied || !strcmp(member->name, "id") ||
		    !all_have(kind, member->name))
			continue;
		if (shared->name != member->name)
			*shared = (struct shared_field){.name = member->name};
		if (++kind->shared_count == SPAN_MAX_SHARED)
			break;
	}
}

static void settle(struct span_kind *kind)
{
	const char *const fields[] = {[TIE_THREAD] = "",
				      [TIE_FUNCTION] = "addr",
				      [TIE_FRAME] = PROBE_FRAME_FIELD,
				      [TIE_ID] = "id",
				      [TIE_KEY] = kind->key.path ? kind->key.path->text : ""};

	kind->has_new_roles = false;
	kind->tie = choose_tie(kind);
	find_shared(kind);
	for (size_t i = 0; i < kind->role_count; i++) {
		struct role *role = kind->roles[i];

		role->is_plain = role->is_judged = false;
		role->tie_idx = shape_member(&role->type->payload, fields[kind->tie]);
		for (size_t j = 0; j < kind->shared_count; j++)
			role->shared_idx[j] =
				shape_member(&role->type->payload, kind->shared[j].name);
	}
}

void span_kind_judge_ids(struct span_kind *kind, bool match_up)
{
	kind->ids_are_checked = true;
	kind->ids_differ = !match_up;
	settle(kind);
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

static bool add_roles(struct span_kinds *kinds, struct span_kind *kind, const char *name, bool ends)
{
	bool has_key = !kind->key.path;

	for (size_t i = 0; i < kinds->catalog->count; i++) {
		const struct event_type *type = kinds->catalog->types[i];

		if (!strcmp(type->name, name)) {
			add_role(kinds, type, kind, ends);
			has_key = has_key || field_ref_is_in(&kind->key, type);
		}
	}
	if (!has_key)
		cli_message("--span: %s has no field '%s'", name, kind->key.path->text);
	return has_key;
}

static bool add_rule(struct span_kinds *kinds, const struct words *parts)
{
	const char *begin = resolve(kinds->catalog, parts->items[0]);
	const char *end = begin ? resolve(kinds->catalog, parts->items[1]) : NULL;
	struct span_kind *kind;
	size_t length;

	if (!end)
		return false;
	length = common_stem(begin, end);
	kind = span_kinds_add(kinds,
			      length ? must(strndup(begin, length)) : format("%s..%s", begin, end),
			      begin, end);
	kind->is_ruled = true;
	APPEND(kinds->ruled, kinds->ruled_count, kind);
	return (parts->count == 2 || field_ref_init(&kind->key, "--span", parts->items[2])) &&
	       add_roles(kinds, kind, begin, false) && add_roles(kinds, kind, end, true);
}

/* Keeps the rule for later if its events may yet come. */
static bool try_rule(struct span_kinds *kinds, const char *rule)
{
	const size_t count_before = kinds->count;
	struct words parts = {0};
	bool valid;

	words_add_split(&parts, rule, ", ");
	if (parts.count != 2 && parts.count != 3) {
		cli_message("--span: '%s' is not BEGIN,END[,KEY_FIELD]", rule);
		words_fini(&parts);
		return false;
	}
	valid = add_rule(kinds, &parts);
	words_fini(&parts);
	if (kinds->count > count_before || catalog_is_complete(kinds->catalog))
		return valid;
	words_add(&kinds->waiting_rules, strdup(rule));
	return true;
}

/* NULL if the name has no suffix of ours. The state dump has a start and an end, but is no span. */
static struct stem *stem_of(struct span_kinds *kinds, const struct event_type *type, int *suffix)
{
	size_t length;

	*suffix = event_is_bookkeeping(type->name) ? -1 : split(type->name, &length);
	if (*suffix < 0)
		return NULL;
	return map_find(&kinds->stems, type->name, length)
		       ?: map_add(&kinds->stems, type->name, length);
}

static void join_stem(struct span_kinds *kinds, const struct event_type *type)
{
	int suffix;
	struct stem *stem = stem_of(kinds, type, &suffix);

	if (!stem)
		return;
	stem->names[suffix] = type->name;
	stem->present |= 1 << suffix;
	if (!kinds->selection || selection_names(kinds->selection, type))
		stem->selected |= 1 << suffix;
	if (kinds->roles[type->idx])
		stem->ruled |= 1 << suffix;
	else
		APPEND(stem->idle_types, stem->idle_count, type);
}

/* A begin with no end among the types is an ordinary event. */
static void try_couple(struct span_kinds *kinds, struct stem *stem, const struct couple *couple)
{
	const unsigned int begin = 1 << couple->begin, spare = stem->present & ~stem->taken;
	const unsigned int members = begin | couple->ends;
	const char *begin_name = stem->names[couple->begin], *end_name;
	struct span_kind *kind;
	bool is_first = true;

	if (!(spare & begin) || !(spare & couple->ends) || (stem->ruled & members) ||
	    !(stem->selected & members))
		return;
	end_name = stem->names[__builtin_ctz(spare & couple->ends)];
	for (int suffix = 0; suffix < SUFFIX_COUNT; suffix++)
		is_first &= !stem->kinds[suffix];
	kind = span_kinds_add(kinds,
			      is_first ? must(strdup(map_key(&kinds->stems, stem)))
				       : format("%s..%s", begin_name, end_name),
			      begin_name, end_name);
	for (int suffix = 0; suffix < SUFFIX_COUNT; suffix++) {
		if (members & ~stem->taken & 1 << suffix)
			stem->kinds[suffix] = kind;
	}
	stem->taken |= members;
}

static void couple_stem(struct span_kinds *kinds, const struct event_type *type)
{
	int suffix;
	struct stem *stem = stem_of(kinds, type, &suffix);
	size_t kept = 0, length;

	if (!stem)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(couples); i++)
		try_couple(kinds, stem, &couples[i]);
	for (size_t i = 0; i < stem->idle_count; i++) {
		const struct event_type *idle = stem->idle_types[i];

		suffix = split(idle->name, &length);
		if (suffix >= 0 && stem->kinds[suffix])
			add_role(kinds, idle, stem->kinds[suffix], suffix >= RETURN);
		else
			stem->idle_types[kept++] = idle;
	}
	stem->idle_count = kept;
}

static void add_type(struct span_kinds *kinds)
{
	const struct event_type *type = kinds->catalog->types[kinds->type_count];

	APPEND(kinds->roles, kinds->type_count, NULL);
	for (size_t i = 0; i < kinds->ruled_count; i++) {
		if (!strcmp(type->name, kinds->ruled[i]->begin_name))
			add_role(kinds, type, kinds->ruled[i], false);
		if (!strcmp(type->name, kinds->ruled[i]->end_name))
			add_role(kinds, type, kinds->ruled[i], true);
	}
}

bool span_kinds_update(struct span_kinds *kinds)
{
	const struct catalog *catalog = kinds->catalog;
	const size_t first_idx = kinds->type_count;
	struct words rules = kinds->waiting_rules;
	bool valid = true;

	while (kinds->type_count < catalog->count)
		add_type(kinds);
	kinds->waiting_rules = (struct words){0};
	for (size_t i = 0; i < rules.count && valid; i++)
		valid = try_rule(kinds, rules.items[i]);
	words_fini(&rules);
	for (size_t i = first_idx; i < catalog->count; i++)
		join_stem(kinds, catalog->types[i]);
	for (size_t i = first_idx; i < catalog->count; i++)
		couple_stem(kinds, catalog->types[i]);
	for (size_t i = 0; i < kinds->count; i++) {
		if (kinds->items[i]->has_new_roles)
			settle(kinds->items[i]);
	}
	return valid;
}

bool span_kinds_init(struct span_kinds *kinds, const struct catalog *catalog,
		     const struct words *rules, const struct selection *selection)
{
	*kinds = (struct span_kinds){.catalog = catalog,
				     .selection = selection,
				     .stems = {.record_size = sizeof(struct stem)}};
	for (size_t i = 0; rules && i < rules->count; i++) {
		if (!words_have(&kinds->waiting_rules, rules->items[i]))
			words_add(&kinds->waiting_rules, strdup(rules->items[i]));
	}
	return span_kinds_update(kinds);
}

bool span_kind_is_named(const struct span_kind *kind, const char *typed)
{
	const char *colon = strchr(kind->name, ':');

	return !strcmp(kind->name, typed) || (colon && !strcmp(colon + 1, typed)) ||
	       (strchr(typed, '*') && pattern_matches_event(typed, kind->name));
}

void span_kinds_fini(struct span_kinds *kinds)
{
	for (size_t i = 0; i < kinds->count; i++) {
		struct span_kind *kind = kinds->items[i];

		while (kind->role_count)
			free(kind->roles[--kind->role_count]);
		covers_fini(&kind->covers);
		split_covers_fini(&kind->split_covers);
		field_ref_fini(&kind->key);
		free(kind->roles);
		free(kind->name);
		free(kind);
	}
	for (size_t i = 0; i < kinds->stems.count; i++)
		free(((struct stem *)kinds->stems.records[i])->idle_types);
	words_fini(&kinds->waiting_rules);
	map_fini(&kinds->stems);
	free(kinds->ruled);
	free(kinds->roles);
	free(kinds->items);
}
