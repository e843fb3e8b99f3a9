#include "cli/debug/values.h"

#include <stdio.h>

#include "cli/debug/call.h"
#include "cli/debug/object.h"
#include "common/schema/bookkeeping.h"

/* A struct up to this size is recorded member by member. */
#define MAX_SPREAD_SIZE 32

struct finder {
	struct probe_match *match;
	struct debug_index *index;
	struct call_layout layout;
	struct values_report *report;
	bool is_result;
};

/* Returns why not, or NULL. A field that is there already stays as it is. */
static const char *add_value(struct finder *finder, const char *name, struct probe_value value)
{
	struct probe_match *match = finder->match;
	size_t count = 0;

	snprintf(value.field.name, sizeof(value.field.name), "%s%s",
		 strspn(name, PROBE_DIGITS) || !strcmp(name, PROBE_FRAME_FIELD) ? "_" : "", name);
	for (char *c = value.field.name; *(c += strspn(c, PROBE_WORD));)
		*c = '_';
	value.is_result = finder->is_result;
	for (size_t i = 0; i < match->value_count; i++) {
		if (match->values[i].is_result != value.is_result)
			continue;
		if (!strcmp(match->values[i].field.name, value.field.name))
			return NULL;
		count++;
	}
	if (count == PROBE_MAX_FIELDS)
		return "a probe has at most 16 fields";
	APPEND(match->values, match->value_count, value);
	return NULL;
}

static const char *add_object(struct finder *finder, const char *name, struct object object,
			      unsigned depth)
{
	struct probe_value value = {0};
	const char *failure = object_value(object, finder->index, &value);
	struct member member;

	if (!failure)
		return add_value(finder, name, value);
	if (object.type.kind != TYPE_RECORD || object.type.size > MAX_SPREAD_SIZE ||
	    dwarf_tag(&object.type.entry) == DW_TAG_union_type || depth == DEBUG_MAX_DEPTH)
		return failure;
	FOR_EACH_CHILD (child, &object.type.entry) {
		const char *inner = entry_text(&child, DW_AT_name);
		char *whole;

		if (!type_read_member(&child, &member))
			continue;
		whole = format("%s%s%s", name, *inner ? "_" : "", inner);
		failure = add_object(finder, whole, object_member(object, &member), depth + 1);
		free(whole);
		if (failure)
			break;
	}
	return failure;
}

static struct object argument_at(struct finder *finder, size_t idx)
{
	return (struct object){.type = type_of(&finder->layout.parameters.items[idx]),
			       .place = finder->layout.places[idx]};
}

static char *argument_name(struct finder *finder, size_t idx)
{
	const char *name = entry_text(&finder->layout.parameters.items[idx], DW_AT_name);

	return *name ? format("%s", name) : format("arg%zu", idx + 1);
}

static void add_or_note(struct finder *finder, const char *name, struct object object)
{
	const char *failure =
		object.type.kind == TYPE_VOID ? NULL : add_object(finder, name, object, 0);

	if (failure)
		words_add(&finder->report->left_out, format("%s: %s", name, failure));
}

static void add_all_arguments(struct finder *finder)
{
	for (size_t i = 0; i < finder->layout.parameters.count; i++) {
		char *name = argument_name(finder, i);

		add_or_note(finder, name, argument_at(finder, i));
		free(name);
	}
}

/* Returns an allocated reason, or NULL. */
static char *find_object(struct finder *finder, const char *path, struct object *object)
{
	size_t stars = strspn(path, "*");
	const size_t length = strspn(path + stars, PROBE_WORD);
	struct words names = {0};
	char *failure = NULL, *list;
	size_t idx = SIZE_MAX;

	for (size_t i = 0; i < finder->layout.parameters.count; i++) {
		words_add(&names, argument_name(finder, i));
		if (strlen(names.items[i]) == length &&
		    !strncmp(names.items[i], path + stars, length))
			idx = i;
	}
	list = words_join(&names, ", ");
	if (idx == SIZE_MAX) {
		failure = format("there is no argument '%.*s'; the function has %s", (int)length,
				 path + stars, *list ? list : "none");
	} else {
		*object = argument_at(finder, idx);
		failure = object_follow(object, path + stars + length, finder->index);
	}
	while (!failure && stars--)
		failure = object_follow(object, "[0]", finder->index);
	words_fini(&names);
	free(list);
	return failure;
}

static char *add_wish(struct finder *finder, const struct probe_field *field,
		      const struct probe_wish *wish)
{
	struct probe_value value = {0};
	struct object object = {0}, length = {0};
	char *failure = find_object(finder, wish->path, &object);
	const char *reason;

	if (!failure && wish->length)
		failure = find_object(finder, wish->length, &length);
	if (failure)
		return failure;
	if (wish->length || field->type.class == PROBE_STRING)
		reason = object_text(object, wish->length ? &length : NULL, &value);
	else if (field->type.size)
		reason = object_number(object, &value);
	else
		reason = add_object(finder, field->name, object, 0);
	if (!reason && field->type.size && !wish->length) {
		if ((field->type.class == PROBE_REAL) != (value.field.type.class == PROBE_REAL))
			return format(
				"a cast cannot turn integers and real numbers into each other");
		if (field->type.class != PROBE_REAL)
			value.field.type = field->type;
	}
	if (!reason && value.field.type.size)
		reason = add_value(finder, field->name, value);
	return reason ? format("%s", reason) : NULL;
}

void values_find(struct probe_match *match, const struct probe_spec *spec,
		 struct debug_index *index, Dwarf_Die *function, struct values_report *report)
{
	struct finder finder = {.match = match, .index = index, .report = report};
	const bool wants_all = spec->list != PROBE_LIST_PATHS ||
			       (match->has_signature && !spec->is_signature_sure);
	const unsigned wish_count = wants_all ? 0 : spec->field_count;

	call_layout_read(&finder.layout, index, function, match->address,
			 match->function ? match->function->name : "");
	match->has_values = true;
	if (wants_all)
		add_all_arguments(&finder);
	for (unsigned i = 0; i < wish_count; i++) {
		const struct probe_wish *wish = &spec->wishes[i];
		char *failure = NULL;

		if (!strcmp(wish->path, PROBE_ALL_ARGUMENTS))
			add_all_arguments(&finder);
		else
			failure = add_wish(&finder, &spec->fields[i], wish);
		if (failure)
			words_add(&report->mistakes, format("%s: %s", wish->path, failure));
		free(failure);
	}
	finder.is_result = true;
	if (!spec->has_result && (spec->when & PROBE_AT_RETURN))
		add_or_note(
			&finder, spec->result.name,
			(struct object){.type = type_of(function), .place = finder.layout.result});
}
