#include "common/filter/trail.h"

#include <string.h>

#include "common/schema/contexts.h"
#include "common/schema/flatten.h"

/* What is left of a path. */
struct rest {
	const char *name;
	const struct lttng_ust_ctl_filter_step *steps;
	size_t step_count;
};

enum value_type value_type_of(const struct lttng_ust_schema_field *field)
{
	switch (field->kind) {
	case LTTNG_UST_KIND_INTEGER:
	case LTTNG_UST_KIND_ENUM:
		return VALUE_INTEGER;
	case LTTNG_UST_KIND_FLOAT:
		return VALUE_DOUBLE;
	case LTTNG_UST_KIND_STRING:
		return VALUE_STRING;
	case LTTNG_UST_KIND_ARRAY:
	case LTTNG_UST_KIND_SEQUENCE:
		/* A BLOB compares as text, and has elements too. */
		return field->flags & LTTNG_UST_FLAG_TEXT || field_is_blob(field) ? VALUE_STRING
										  : VALUE_COMPOUND;
	case LTTNG_UST_KIND_DYNAMIC:
		return VALUE_ANY;
	default:
		return VALUE_COMPOUND;
	}
}

bool context_type_of(const struct lttng_ust_ctl_filter_path *path, enum value_type *type)
{
	enum context_id id;

	if (path->step_count != 1)
		return false;
	*type = VALUE_ANY;
	if (path->scope == LTTNG_UST_CTL_FILTER_APP)
		return true;
	id = context_find(path->steps[0].name);
	/* Filters run where the caller's address is not known. */
	if (id == CONTEXT_COUNT || id == CONTEXT_IP)
		return false;
	*type = value_type_of(&context_fields[id]);
	return true;
}

static bool has_element(const struct lttng_ust_schema_field *field, uint64_t index)
{
	if ((value_type_of(field) != VALUE_COMPOUND && !field_is_blob(field)) ||
	    field->kind == LTTNG_UST_KIND_STRUCT)
		return false;
	return index < field->count || field_is_sequence(field);
}

static bool take_index(struct turn *turn, struct rest *rest)
{
	if (!rest->step_count || rest->steps->name || !has_element(turn->field, rest->steps->index))
		return false;
	turn->indexed = true;
	turn->index = rest->steps->index;
	rest->steps++;
	rest->step_count--;
	return true;
}

/* Takes the "2_" of `corners_2_x`. */
static bool take_index_from_name(struct turn *turn, struct rest *rest)
{
	uint64_t index;
	const char *inner = flat_name_after_index(rest->name, &index);

	if (!inner || !has_element(turn->field, index))
		return false;
	turn->indexed = true;
	turn->index = index;
	rest->name = inner;
	return true;
}

static bool find_among(struct trail *trail, uint32_t level,
		       const struct lttng_ust_schema_field *fields, uint32_t count,
		       struct rest rest);

static bool find_inside(struct trail *trail, uint32_t level, struct rest rest)
{
	const struct lttng_ust_schema_struct *structure = trail->turns[level].field->structure;

	return find_among(trail, level + 1, structure->fields, structure->field_count, rest);
}

/* The field has the name in full. */
static bool follow(struct trail *trail, uint32_t level, struct rest rest)
{
	struct turn *turn = &trail->turns[level];

	trail->turn_count = level + 1;
	trail->target = *turn->field;
	if (take_index(turn, &rest))
		trail->target.kind = field_has_members(turn->field) ? LTTNG_UST_KIND_STRUCT
								    : LTTNG_UST_KIND_INTEGER;
	if (!rest.step_count)
		return true;
	return trail->target.kind == LTTNG_UST_KIND_STRUCT && rest.steps->name &&
	       find_inside(trail, level,
			   (struct rest){rest.steps->name, rest.steps + 1, rest.step_count - 1});
}

/* The field holds structs, and the name went on past the field's own and an underscore. */
static bool follow_flattened(struct trail *trail, uint32_t level, struct rest rest)
{
	struct turn *turn = &trail->turns[level];

	if (turn->field->kind == LTTNG_UST_KIND_STRUCT_SEQUENCE && !rest.step_count &&
	    !strcmp(rest.name, FLAT_LENGTH)) {
		trail->turn_count = level + 1;
		trail->target = (struct lttng_ust_schema_field){.kind = LTTNG_UST_KIND_INTEGER,
								.size = turn->field->length_size};
		return true;
	}
	return (turn->field->kind == LTTNG_UST_KIND_STRUCT || take_index_from_name(turn, &rest) ||
		take_index(turn, &rest)) &&
	       find_inside(trail, level, rest);
}

static bool find_among(struct trail *trail, uint32_t level,
		       const struct lttng_ust_schema_field *fields, uint32_t count,
		       struct rest rest)
{
	for (uint32_t i = 0; i < count; i++) {
		if (!strcmp(fields[i].name, rest.name)) {
			trail->turns[level] = (struct turn){fields, &fields[i], false, 0};
			return follow(trail, level, rest);
		}
	}
	for (uint32_t i = 0; i < count; i++) {
		struct rest inner = {flat_name_after(rest.name, fields[i].name), rest.steps,
				     rest.step_count};

		if (!field_has_members(&fields[i]) || !inner.name)
			continue;
		trail->turns[level] = (struct turn){fields, &fields[i], false, 0};
		if (follow_flattened(trail, level, inner))
			return true;
	}
	return false;
}

bool trail_find(struct trail *trail, const struct lttng_ust_ctl_filter_path *path,
		const struct lttng_ust_schema_event *schema)
{
	return find_among(trail, 0, schema->fields, schema->field_count,
			  (struct rest){path->steps->name, path->steps + 1, path->step_count - 1});
}
