#include "cli/trace/render.h"

#include <math.h>

#include "cli/base/allocate.h"

#define MAX_LONG_DOUBLE_SIZE 16

static inline void render_integer(struct text *out, struct value value, bool allow_hex)
{
	const struct shape *shape = value.shape;
	int64_t integer = value_integer(value);

	if (allow_hex && shape->is_hex)
		text_add_hex(out, (uint64_t)integer & UINT64_MAX >> (-shape->bits & 63));
	else if (shape->kind == SHAPE_SIGNED)
		text_add_signed(out, integer);
	else
		text_add_unsigned(out, integer);
}

static void render_string(struct text *out, struct value value, enum escaping how)
{
	size_t length;
	const char *string = value_string(value, &length);

	text_add_escaped_bytes(out, string, length, how);
}

static void render_elements(struct text *out, struct value value, const char *separator,
			    void (*render)(struct text *, struct value))
{
	uint64_t count = value_length(value);

	text_add(out, "[");
	for (uint64_t i = 0; i < count; i++) {
		if (i)
			text_add(out, separator);
		render(out, value_element(value, i));
	}
	text_add(out, "]");
}

static void render_members(struct text *out, struct value value, bool has_commas)
{
	const struct shape *members = value.shape->children;
	bool any = false;

	for (size_t i = 0; i < value.shape->child_count; i++) {
		const struct shape *member = &members[i];

		if (member->is_implied)
			continue;
		if (any && has_commas)
			text_add_byte(out, ',');
		if (any)
			text_add_byte(out, ' ');
		any = true;
		if (likely(member->label_length)) {
			text_add_part(out, member->label, sizeof(member->label),
				      member->label_length);
		} else {
			text_add_escaped(out, member->name, ESCAPE_BARE);
			text_add_byte(out, '=');
		}
		if (shape_is_integer(member) && !member->is_enum)
			render_integer(out, value_member(value, i), true);
		else
			render_value(out, value_member(value, i));
	}
}

void render_value(struct text *out, struct value value)
{
	const char *label;

	switch (value.shape->kind) {
	case SHAPE_UNSIGNED:
	case SHAPE_SIGNED:
		label = value.shape->is_enum ? value_label(value) : NULL;
		if (label) {
			text_add_escaped(out, label, ESCAPE_BARE);
			text_add(out, "(");
		}
		render_integer(out, value, true);
		if (label)
			text_add(out, ")");
		break;
	case SHAPE_FLOAT:
	case SHAPE_DOUBLE:
		text_add_real(out, value_real(value), value.shape->kind == SHAPE_FLOAT);
		break;
	case SHAPE_STRING:
		render_string(out, value, ESCAPE_QUOTED);
		break;
	case SHAPE_STRUCT:
		text_add(out, "{");
		render_members(out, value, true);
		text_add(out, "}");
		break;
	case SHAPE_ARRAY:
	case SHAPE_SEQUENCE:
		render_elements(out, value, ", ", render_value);
		break;
	case SHAPE_VARIANT:
		render_value(out, value_selected(value));
		break;
	case SHAPE_OTHER:
		text_add(out, "?");
		break;
	}
}

/* The catalog has checked that the fields fit the format. */
static union lttng_ust_value marker_value(struct value value, unsigned char *bytes)
{
	size_t length;

	switch (value.shape->kind) {
	case SHAPE_DOUBLE:
		return (union lttng_ust_value){.d = value_real(value)};
	case SHAPE_STRING:
		return (union lttng_ust_value){.string = value_string(value, &length)};
	case SHAPE_ARRAY:
		for (size_t i = 0; i < value.shape->length; i++)
			bytes[i] = (unsigned char)value_integer(value_element(value, i));
		return (union lttng_ust_value){.elements = {bytes, value.shape->length}};
	default:
		return (union lttng_ust_value){.s = value_integer(value)};
	}
}

static void render_message(struct text *out, const struct record *record, enum escaping how)
{
	static union lttng_ust_value values[LTTNG_UST_MAX_FIELDS];
	static unsigned char bytes[LTTNG_UST_MAX_FIELDS][MAX_LONG_DOUBLE_SIZE];
	static struct text scratch;
	size_t length = 0;

	for (size_t i = 0; i < record->payload.shape->child_count; i++)
		values[i] = marker_value(value_member(record->payload, i), bytes[i]);
	do {
		text_room(&scratch, length + 1);
		length = lttng_ust_ctl_marker_format_apply(record->type->format, values,
							   scratch.bytes, scratch.capacity);
	} while (length >= scratch.capacity);
	text_add_escaped_bytes(out, scratch.bytes, length, how);
}

void render_payload(struct text *out, const struct record *record)
{
	if (record->type->format)
		render_message(out, record, ESCAPE_BARE);
	else
		render_members(out, record->payload, false);
}

void render_thread(struct text *out, const struct thread *thread)
{
	const char *name = thread_name(thread);
	int64_t pid = thread->process->pid;

	text_add_escaped(out, name, ESCAPE_BARE);
	if (*name && (pid != ID_UNKNOWN || thread->tid != ID_UNKNOWN))
		text_add(out, " ");
	if (pid != ID_UNKNOWN)
		text_add_signed(out, pid);
	if (thread->tid != ID_UNKNOWN) {
		text_add(out, pid == ID_UNKNOWN ? "?/" : "/");
		text_add_signed(out, thread->tid);
	}
	process_add_place(out, thread->process);
}

static void render_json_enum(struct text *out, struct value value)
{
	const char *label = value_label(value);

	text_add(out, "{\"label\":");
	if (label)
		text_add_escaped(out, label, ESCAPE_JSON);
	else
		text_add(out, "null");
	text_add(out, ",\"value\":");
	render_integer(out, value, false);
	text_add(out, "}");
}

static void render_json_real(struct text *out, struct value value)
{
	double real = value_real(value);

	if (isfinite(real))
		text_add_real(out, real, value.shape->kind == SHAPE_FLOAT);
	else
		text_add(out, isnan(real) ? "\"NaN\""
			      : real < 0  ? "\"-Infinity\""
					  : "\"Infinity\"");
}

void render_json_value(struct text *out, struct value value)
{
	switch (value.shape->kind) {
	case SHAPE_UNSIGNED:
	case SHAPE_SIGNED:
		if (value.shape->is_enum)
			render_json_enum(out, value);
		else
			render_integer(out, value, false);
		break;
	case SHAPE_FLOAT:
	case SHAPE_DOUBLE:
		render_json_real(out, value);
		break;
	case SHAPE_STRING:
		render_string(out, value, ESCAPE_JSON);
		break;
	case SHAPE_STRUCT:
		text_add(out, "{");
		render_json_members(out, value);
		text_add(out, "}");
		break;
	case SHAPE_ARRAY:
	case SHAPE_SEQUENCE:
		render_elements(out, value, ",", render_json_value);
		break;
	case SHAPE_VARIANT:
		render_json_value(out, value_selected(value));
		break;
	case SHAPE_OTHER:
		text_add(out, "null");
		break;
	}
}

bool render_json_members(struct text *out, struct value value)
{
	bool any = false;

	for (size_t i = 0; i < value.shape->child_count; i++) {
		if (value.shape->children[i].is_implied)
			continue;
		if (any)
			text_add(out, ",");
		text_add_escaped(out, value.shape->children[i].name, ESCAPE_JSON);
		text_add(out, ":");
		render_json_value(out, value_member(value, i));
		any = true;
	}
	return any;
}

void render_json_loss(struct text *out, const struct record *record)
{
	text_add(out, record->loss.is_chosen ? "{\"between_windows\":true," : "{");
	text_add(out, record->loss.of_packets ? "\"packets\":" : "\"events\":");
	if (record->loss.count && !record->loss.is_chosen)
		text_add_unsigned(out, record->loss.count);
	else
		text_add(out, "null");
	text_add(out, ",\"until_ns\":");
	text_add_signed(out, record->loss.end_ns);
	text_add(out, "}");
}

void render_json_payload(struct text *out, const struct record *record)
{
	text_add(out, "\"fields\":");
	if (!record->type) {
		render_json_loss(out, record);
		return;
	}
	render_json_value(out, record->payload);
	if (record->type->format) {
		text_add(out, ",\"message\":");
		render_message(out, record, ESCAPE_JSON);
	}
}
