#include "cli/trace/babeltrace-shapes.h"

#include <stdlib.h>
#include <string.h>
#include <uuid/uuid.h>

static const bt_field *field_of(struct value value)
{
	return (const bt_field *)value.field;
}

static const struct field *get_child(struct value value, uint64_t idx)
{
	const bt_field *field = field_of(value);

	if (value.shape->kind == SHAPE_STRUCT)
		field = bt_field_structure_borrow_member_field_by_index_const(field, idx);
	else if (value.shape->kind == SHAPE_VARIANT)
		field = bt_field_variant_borrow_selected_option_field_const(field);
	else
		field = bt_field_array_borrow_element_field_by_index_const(field, idx);
	return (const struct field *)field;
}

static uint64_t get_length(struct value value)
{
	return (value.shape->kind == SHAPE_STRING ? bt_field_string_get_length
						  : bt_field_array_get_length)(field_of(value));
}

static size_t get_option(struct value value)
{
	return bt_field_variant_get_selected_option_index(field_of(value));
}

/* libbabeltrace2 2.0.4 leaves an earlier value in an empty string, so those never get here. */
static const char *get_string(struct value value)
{
	return bt_field_string_get_value(field_of(value));
}

static int64_t get_integer(struct value value)
{
	if (value.shape->kind == SHAPE_SIGNED)
		return bt_field_integer_signed_get_value(field_of(value));
	return (int64_t)bt_field_integer_unsigned_get_value(field_of(value));
}

static double get_real(struct value value)
{
	if (value.shape->kind == SHAPE_FLOAT)
		return bt_field_real_single_precision_get_value(field_of(value));
	return bt_field_real_double_precision_get_value(field_of(value));
}

static const char *get_label(struct value value)
{
	bt_field_class_enumeration_mapping_label_array labels = NULL;
	uint64_t count = 0;

	if (value.shape->kind == SHAPE_SIGNED)
		bt_field_enumeration_signed_get_mapping_labels(field_of(value), &labels, &count);
	else
		bt_field_enumeration_unsigned_get_mapping_labels(field_of(value), &labels, &count);
	return count ? labels[0] : NULL;
}

static const struct value_ops value_ops = {get_child, get_length, get_option, get_integer,
					   get_real,  get_string, get_label};

/* NULL gives a struct with no members. */
static void init_struct(struct shape *shape, const bt_field_class *class)
{
	shape_add_children(shape, SHAPE_STRUCT,
			   class ? bt_field_class_structure_get_member_count(class) : 0);
	for (size_t i = 0; i < shape->child_count; i++) {
		const bt_field_class_structure_member *member =
			bt_field_class_structure_borrow_member_by_index_const(class, i);
		struct shape *child = &shape->children[i];

		babeltrace_shape(child,
				 bt_field_class_structure_member_borrow_field_class_const(member));
		child->name = bt_field_class_structure_member_get_name(member);
	}
	shape_complete(shape);
}

static void init_array(struct shape *shape, const bt_field_class *class, bool is_static)
{
	shape_add_children(shape, is_static ? SHAPE_ARRAY : SHAPE_SEQUENCE, 1);
	babeltrace_shape(shape->children,
			 bt_field_class_array_borrow_element_field_class_const(class));
	if (is_static)
		shape->length = bt_field_class_array_static_get_length(class);
	shape_complete(shape);
}

static void init_variant(struct shape *shape, const bt_field_class *class)
{
	shape_add_children(shape, SHAPE_VARIANT, bt_field_class_variant_get_option_count(class));
	for (size_t i = 0; i < shape->child_count; i++) {
		const bt_field_class_variant_option *option =
			bt_field_class_variant_borrow_option_by_index_const(class, i);

		babeltrace_shape(&shape->children[i],
				 bt_field_class_variant_option_borrow_field_class_const(option));
		shape->children[i].name = bt_field_class_variant_option_get_name(option) ?: "";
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

static int64_t get_truth(struct value value)
{
	return bt_field_bool_get_value(field_of(value));
}

static int64_t get_bits(struct value value)
{
	return (int64_t)bt_field_bit_array_get_value_as_integer(field_of(value));
}

/* Booleans and bit arrays read as unsigned integers. */
static void init_bits(struct shape *shape, const bt_field_class *class, bool is_bool)
{
	static const struct value_ops truth_ops = {.integer = get_truth};
	static const struct value_ops bits_ops = {.integer = get_bits};
	const unsigned int bits = is_bool ? 1 : bt_field_class_bit_array_get_length(class);

	*shape = (struct shape){.ops = is_bool ? &truth_ops : &bits_ops,
				.kind = SHAPE_UNSIGNED,
				.is_hex = !is_bool,
				.bits = bits,
				.size = (bits + 7) / 8};
}

static const struct field *get_content(struct value value, uint64_t idx)
{
	(void)idx;
	return (const struct field *)bt_field_option_borrow_field_const(field_of(value));
}

static uint64_t count_content(struct value value)
{
	return get_content(value, 0) != NULL;
}

/* An optional field reads as a sequence of one element or none. */
static void init_optional(struct shape *shape, const bt_field_class *class)
{
	static const struct value_ops ops = {.child = get_content, .length = count_content};

	shape_add_children(shape, SHAPE_SEQUENCE, 1);
	babeltrace_shape(shape->children, bt_field_class_option_borrow_field_class_const(class));
	shape_complete(shape);
	shape->ops = &ops;
}

#if READS_CTF_2
static const struct field *get_byte(struct value value, uint64_t idx)
{
	return (const struct field *)(bt_field_blob_get_data_const(field_of(value)) + idx);
}

static uint64_t count_bytes(struct value value)
{
	return bt_field_blob_get_length(field_of(value));
}

/* A BLOB reads as it does in CTF 1.8: as hexadecimal bytes. */
static void init_blob(struct shape *shape, const bt_field_class *class, bool is_static)
{
	static const struct value_ops ops = {.child = get_byte, .length = count_bytes};

	shape_add_children(shape, is_static ? SHAPE_ARRAY : SHAPE_SEQUENCE, 1);
	*shape->children = (struct shape){.ops = &ops,
					  .kind = SHAPE_UNSIGNED,
					  .is_hex = true,
					  .bits = 8,
					  .size = 1,
					  .is_in_place = true};
	if (is_static)
		shape->length = bt_field_class_blob_static_get_length(class);
	shape_complete(shape);
	shape->ops = &ops;
}
#endif

void babeltrace_shape(struct shape *shape, const bt_field_class *class)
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
	else if (type == BT_FIELD_CLASS_TYPE_BOOL || type == BT_FIELD_CLASS_TYPE_BIT_ARRAY)
		init_bits(shape, class, type == BT_FIELD_CLASS_TYPE_BOOL);
	else if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_OPTION))
		init_optional(shape, class);
#if READS_CTF_2
	else if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_BLOB))
		init_blob(shape, class, type == BT_FIELD_CLASS_TYPE_STATIC_BLOB);
#endif
	shape->ops = shape->ops ?: &value_ops;
}

/* An event with a context of its own stands for a struct of its channel's members and those. */
static const struct field *get_context_member(struct value value, uint64_t idx)
{
	const bt_event *event = (const bt_event *)value.field;
	const bt_field *common = bt_event_borrow_common_context_field_const(event);
	const uint64_t count = common ? bt_field_class_structure_get_member_count(
						bt_field_borrow_class_const(common))
				      : 0;

	return (const struct field *)bt_field_structure_borrow_member_field_by_index_const(
		idx < count ? common : bt_event_borrow_specific_context_field_const(event),
		idx < count ? idx : idx - count);
}

void babeltrace_own_context(struct shape *shape, const bt_field_class *common,
			    const bt_field_class *own)
{
	static const struct value_ops ops = {.child = get_context_member};
	struct shape parts[2];

	babeltrace_shape(&parts[0], common);
	babeltrace_shape(&parts[1], own);
	shape_add_children(shape, SHAPE_STRUCT, parts[0].child_count + parts[1].child_count);
	for (size_t i = 0, count = 0; i < ARRAY_SIZE(parts); i++) {
		for (size_t j = 0; j < parts[i].child_count; j++)
			shape->children[count++] = parts[i].children[j];
		free(parts[i].children);
	}
	shape_complete(shape);
	shape->ops = &ops;
}

/* NULL unless the trace's environment has such a text. */
static const char *text_of(const bt_trace *trace, const char *name)
{
	const bt_value *value = bt_trace_borrow_environment_entry_value_by_name_const(trace, name);

	return value && bt_value_is_string(value) ? bt_value_string_get(value) : NULL;
}

void babeltrace_describe_trace(struct channel_type *model, const bt_trace *trace)
{
	const bt_value *pid = bt_trace_borrow_environment_entry_value_by_name_const(trace, "vpid");
	const char *name = text_of(trace, "procname"), *command = text_of(trace, "command");
	const char *host = text_of(trace, "hostname");

	model->pid = pid && bt_value_is_signed_integer(pid) ? bt_value_integer_signed_get(pid)
							    : ID_UNKNOWN;
	model->program = name ? must(strdup(name)) : command ? program_of_command(command) : NULL;
	model->host = host ? must(strdup(host)) : NULL;
	model->is_recorded = command;
#if READS_CTF_2
	if (bt_trace_get_uid(trace))
		uuid_parse(bt_trace_get_uid(trace), model->uuid);
#else
	if (bt_trace_get_uuid(trace))
		memcpy(model->uuid, bt_trace_get_uuid(trace), sizeof(model->uuid));
#endif
}
