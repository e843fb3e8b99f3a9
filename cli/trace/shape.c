#include "cli/trace/shape.h"

#include <stdlib.h>
#include <string.h>

#include "cli/base/allocate.h"
#include "common/schema/bookkeeping.h"
#include "common/schema/dynamic.h"
#include "common/schema/flatten.h"

/* No real event is larger, and hostile lengths must not wrap a sum. */
#define MAX_STATIC_SIZE (INT64_C(1) << 40)

void shape_add_children(struct shape *shape, enum shape_kind kind, size_t count)
{
	shape->kind = kind;
	shape->child_count = count;
	shape->children = must(calloc(count + 1, sizeof(*shape->children)));
}

static bool is_companion(const char *name, const char *of, const char *suffix)
{
	return !strncmp(name, of, strlen(of)) && !strcmp(name + strlen(of), suffix);
}

static bool is_implied_by(const struct shape *member, const struct shape *next)
{
	const char *name = member->name;

	if (!shape_is_integer(member))
		return false;
	if (next->kind == SHAPE_VARIANT)
		return is_companion(name, next->name, DYNAMIC_TAG_SUFFIX);
	if (next->kind == SHAPE_SEQUENCE && is_companion(name, next->name, "_length"))
		return true;
	/* A sequence of characters arrives as a string. */
	return (next->kind == SHAPE_SEQUENCE || next->kind == SHAPE_STRING) && name[0] == '_' &&
	       is_companion(name + 1, next->name, "_length");
}

static void set_label(struct shape *member)
{
	static const char plain[] =
		"abcdefghijklmnopqrstuvwxyz_0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
	const size_t length = strspn(member->name, plain);

	if (member->name[length] || length >= sizeof(member->label))
		return;
	memcpy(member->label, member->name, length);
	member->label[length] = '=';
	member->label_length = length + 1;
}

void shape_complete(struct shape *shape)
{
	const int64_t element_size = shape->children->size;

	shape->size = shape->kind == SHAPE_STRUCT ? 0 : SHAPE_SIZE_VARIES;
	if (shape->kind == SHAPE_ARRAY && element_size >= 0 &&
	    shape->length < (uint64_t)(MAX_STATIC_SIZE / (element_size + 1)))
		shape->size = (int64_t)shape->length * element_size;
	for (size_t i = 0; shape->kind == SHAPE_STRUCT && i < shape->child_count; i++) {
		struct shape *child = &shape->children[i];

		set_label(child);
		if (i)
			child[-1].is_implied = is_implied_by(&child[-1], child);
		child->is_implied =
			i + 1 == shape->child_count && !strcmp(child->name, PROBE_FRAME_FIELD);
		if (child->size < 0 || shape->size < 0 || shape->size > MAX_STATIC_SIZE)
			shape->size = SHAPE_SIZE_VARIES;
		else
			shape->size += child->size;
	}
}

void shape_fini(struct shape *shape)
{
	for (size_t i = 0; i < shape->child_count; i++)
		shape_fini(&shape->children[i]);
	free(shape->children);
}

int shape_member(const struct shape *shape, const char *name)
{
	for (size_t i = 0; shape->kind == SHAPE_STRUCT && i < shape->child_count; i++) {
		if (!strcmp(shape->children[i].name, name))
			return (int)i;
	}
	return -1;
}

struct value value_selected(struct value value)
{
	while (value.field && value.shape->kind == SHAPE_VARIANT) {
		const struct value_ops *ops = value.shape->ops;

		value = (struct value){&value.shape->children[ops->option(value)],
				       ops->child(value, 0)};
	}
	return value;
}

uint64_t value_measure(struct value value)
{
	const struct shape *shape = value.shape;
	uint64_t size = 0, length;

	switch (shape->kind) {
	case SHAPE_STRING:
		return value_length(value) + 1;
	case SHAPE_STRUCT:
		for (size_t i = 0; i < shape->child_count; i++)
			size += shape->children[i].size >= 0 ? (uint64_t)shape->children[i].size
							     : value_size(value_member(value, i));
		return size;
	case SHAPE_ARRAY:
	case SHAPE_SEQUENCE:
		length = value_length(value);
		if (shape->children->size >= 0)
			return length * shape->children->size;
		for (uint64_t i = 0; i < length; i++)
			size += value_size(value_element(value, i));
		return size;
	case SHAPE_VARIANT:
		return value_size(value_selected(value));
	default:
		return 0;
	}
}

static struct value follow(struct value value, const struct lttng_ust_ctl_filter_step *step)
{
	int idx;

	if (!step->name) {
		if (value.shape->kind == SHAPE_ARRAY || value.shape->kind == SHAPE_SEQUENCE)
			return value_selected(value_element(value, step->index));
		return (struct value){0};
	}
	idx = shape_member(value.shape, step->name);
	return idx < 0 ? (struct value){0} : value_selected(value_member(value, idx));
}

/*
 * Flattening turns `a[1].x` into `a_1_x` for an array of structs, and into `a_x[1]` for a
 * sequence. `index` is the one step to leave out of the name and apply last, if any.
 */
static struct value find_flattened(struct value root, const struct lttng_ust_ctl_filter_step *steps,
				   size_t count, const struct lttng_ust_ctl_filter_step *index)
{
	struct flat_name name = {""};
	struct value value;

	for (const struct lttng_ust_ctl_filter_step *step = steps; count--; step++) {
		if (step != index)
			name = step->name ? flat_name_join(&name, step->name)
					  : flat_name_join_index(&name, step->index);
	}
	value = follow(root, &(struct lttng_ust_ctl_filter_step){.name = name.text});
	return value.shape && index ? follow(value, index) : value;
}

struct value value_find(struct value root, const struct lttng_ust_ctl_filter_step *steps,
			size_t count)
{
	struct value value = follow(root, steps);

	for (size_t i = 1; i < count && value.shape; i++)
		value = follow(value, &steps[i]);
	if (!value.shape && count > 1)
		value = find_flattened(root, steps, count, NULL);
	for (size_t i = 1; i < count && !value.shape; i++) {
		if (!steps[i].name)
			value = find_flattened(root, steps, count, &steps[i]);
	}
	return value;
}
