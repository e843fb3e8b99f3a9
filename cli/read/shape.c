#include "cli/read/shape.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/util.h"

/* No real event is larger, and hostile lengths must not wrap a sum. */
#define MAX_STATIC_SIZE (INT64_C(1) << 40)

static void add_children(struct shape *shape, enum shape_kind kind, size_t count)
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
		return is_companion(name, next->name, "_tag");
	if (next->kind == SHAPE_SEQUENCE && is_companion(name, next->name, "_length"))
		return true;
	/* A sequence of characters arrives as a string. */
	return (next->kind == SHAPE_SEQUENCE || next->kind == SHAPE_STRING) && name[0] == '_' &&
	       is_companion(name + 1, next->name, "_length");
}

static void init_struct(struct shape *shape, const bt_field_class *class)
{
	add_children(shape, SHAPE_STRUCT,
		     class ? bt_field_class_structure_get_member_count(class) : 0);
	shape->size = 0;
	for (size_t i = 0; i < shape->child_count; i++) {
		const bt_field_class_structure_member *member =
			bt_field_class_structure_borrow_member_by_index_const(class, i);
		struct shape *child = &shape->children[i];

		shape_init(child, bt_field_class_structure_member_borrow_field_class_const(member));
		child->name = bt_field_class_structure_member_get_name(member);
		if (i)
			child[-1].is_implied = is_implied_by(&child[-1], child);
		if (child->size < 0 || shape->size < 0 || shape->size > MAX_STATIC_SIZE)
			shape->size = SHAPE_SIZE_VARIES;
		else
			shape->size += child->size;
	}
}

static void init_array(struct shape *shape, const bt_field_class *class, bool is_static)
{
	int64_t element_size;

	add_children(shape, is_static ? SHAPE_ARRAY : SHAPE_SEQUENCE, 1);
	shape_init(shape->children, bt_field_class_array_borrow_element_field_class_const(class));
	if (!is_static)
		return;
	shape->length = bt_field_class_array_static_get_length(class);
	element_size = shape->children->size;
	if (element_size >= 0 && shape->length < (uint64_t)(MAX_STATIC_SIZE / (element_size + 1)))
		shape->size = (int64_t)shape->length * element_size;
}

static void init_variant(struct shape *shape, const bt_field_class *class)
{
	add_children(shape, SHAPE_VARIANT, bt_field_class_variant_get_option_count(class));
	for (size_t i = 0; i < shape->child_count; i++) {
		const bt_field_class_variant_option *option =
			bt_field_class_variant_borrow_option_by_index_const(class, i);

		shape_init(&shape->children[i],
			   bt_field_class_variant_option_borrow_field_class_const(option));
		shape->children[i].name = bt_field_class_variant_option_get_name(option);
	}
}

static void init_integer(struct shape *shape, const bt_field_class *class, bt_field_class_type type)
{
	shape->kind = bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_SIGNED_INTEGER)
			      ? SHAPE_SIGNED
			      : SHAPE_UNSIGNED;
	shape->is_enum = bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_ENUMERATION);
	shape->is_hex = bt_field_class_integer_get_preferred_display_base(class) ==
			BT_FIELD_CLASS_INTEGER_PREFERRED_DISPLAY_BASE_HEXADECIMAL;
	shape->bits = bt_field_class_integer_get_field_value_range(class);
	shape->size = (shape->bits + 7) / 8;
}

void shape_init(struct shape *shape, const bt_field_class *class)
{
	bt_field_class_type type =
		class ? bt_field_class_get_type(class) : BT_FIELD_CLASS_TYPE_STRUCTURE;

	*shape = (struct shape){.kind = SHAPE_OTHER, .size = SHAPE_SIZE_VARIES};
	if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_INTEGER))
		init_integer(shape, class, type);
	else if (type == BT_FIELD_CLASS_TYPE_SINGLE_PRECISION_REAL)
		*shape = (struct shape){.kind = SHAPE_FLOAT, .size = 4};
	else if (type == BT_FIELD_CLASS_TYPE_DOUBLE_PRECISION_REAL)
		*shape = (struct shape){.kind = SHAPE_DOUBLE, .size = 8};
	else if (type == BT_FIELD_CLASS_TYPE_STRING)
		shape->kind = SHAPE_STRING;
	else if (type == BT_FIELD_CLASS_TYPE_STRUCTURE)
		init_struct(shape, class);
	else if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_ARRAY))
		init_array(shape, class, type == BT_FIELD_CLASS_TYPE_STATIC_ARRAY);
	else if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_VARIANT))
		init_variant(shape, class);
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

struct value value_member(struct value value, size_t idx)
{
	return (struct value){&value.shape->children[idx],
			      value.field ? bt_field_structure_borrow_member_field_by_index_const(
						    value.field, idx)
					  : NULL};
}

struct value value_element(struct value value, uint64_t idx)
{
	bool present = value.field && idx < bt_field_array_get_length(value.field);

	return (struct value){
		value.shape->children,
		present ? bt_field_array_borrow_element_field_by_index_const(value.field, idx)
			: NULL};
}

struct value value_selected(struct value value)
{
	while (value.field && value.shape->kind == SHAPE_VARIANT)
		value = (struct value){
			&value.shape->children[bt_field_variant_get_selected_option_index(
				value.field)],
			bt_field_variant_borrow_selected_option_field_const(value.field)};
	return value;
}

int64_t value_integer(struct value value)
{
	if (value.shape->kind == SHAPE_SIGNED)
		return bt_field_integer_signed_get_value(value.field);
	return (int64_t)bt_field_integer_unsigned_get_value(value.field);
}

double value_real(struct value value)
{
	if (value.shape->kind == SHAPE_FLOAT)
		return bt_field_real_single_precision_get_value(value.field);
	return bt_field_real_double_precision_get_value(value.field);
}

/* libbabeltrace2 2.0.4 leaves an earlier value in the bytes of an empty string. */
const char *value_string(struct value value, size_t *length)
{
	*length = bt_field_string_get_length(value.field);
	return *length ? bt_field_string_get_value(value.field) : "";
}

const char *value_label(struct value value)
{
	bt_field_class_enumeration_mapping_label_array labels = NULL;
	uint64_t count = 0;

	if (value.shape->kind == SHAPE_SIGNED)
		bt_field_enumeration_signed_get_mapping_labels(value.field, &labels, &count);
	else
		bt_field_enumeration_unsigned_get_mapping_labels(value.field, &labels, &count);
	return count ? labels[0] : NULL;
}

uint64_t value_size(struct value value)
{
	const struct shape *shape = value.shape;
	uint64_t size = 0, length;

	if (shape->size >= 0)
		return shape->size;
	switch (shape->kind) {
	case SHAPE_STRING:
		return bt_field_string_get_length(value.field) + 1;
	case SHAPE_STRUCT:
		for (size_t i = 0; i < shape->child_count; i++)
			size += shape->children[i].size >= 0 ? (uint64_t)shape->children[i].size
							     : value_size(value_member(value, i));
		return size;
	case SHAPE_ARRAY:
	case SHAPE_SEQUENCE:
		length = bt_field_array_get_length(value.field);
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
	char name[LTTNG_UST_MAX_NAME_LENGTH + 2];
	struct value value;
	size_t length = 0;

	for (const struct lttng_ust_ctl_filter_step *step = steps; count--; step++) {
		if (step == index)
			continue;
		if (step->name)
			length += snprintf(name + length, sizeof(name) - length, "_%s", step->name);
		else
			length += snprintf(name + length, sizeof(name) - length, "_%" PRIu64,
					   step->index);
		if (length >= sizeof(name))
			return (struct value){0};
	}
	value = follow(root, &(struct lttng_ust_ctl_filter_step){.name = name + 1});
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
