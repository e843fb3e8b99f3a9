/* The type of a field, digested once so that each event costs few calls to libbabeltrace2. */
#ifndef CLI_READ_SHAPE_H
#define CLI_READ_SHAPE_H

#include <babeltrace2/babeltrace.h>
#include <stdbool.h>

#include <lttng/ust-ctl-filter.h>

enum shape_kind {
	SHAPE_UNSIGNED,
	SHAPE_SIGNED,
	SHAPE_FLOAT,
	SHAPE_DOUBLE,
	SHAPE_STRING,
	SHAPE_STRUCT,
	SHAPE_ARRAY,
	SHAPE_SEQUENCE,
	SHAPE_VARIANT,
	SHAPE_OTHER, /* CTF 1.8 has none */
};

#define SHAPE_SIZE_VARIES (-1)

struct shape {
	enum shape_kind kind;
	const char *name; /* of a member or an option, else NULL */
	bool is_enum;
	bool is_hex;
	bool is_implied; /* a sequence's length or a variant's tag, which the value shows anyway */
	unsigned int bits;
	uint64_t length; /* of an array */
	int64_t size;    /* in bytes, without padding */
	size_t child_count;
	struct shape *children; /* members, options, or the one type of the elements */
};

/* A field with its type. With no field, it stands for the type alone. */
struct value {
	const struct shape *shape;
	const bt_field *field;
};

/* NULL gives a struct with no members. The class must outlive the shape. */
void shape_init(struct shape *shape, const bt_field_class *class);
void shape_fini(struct shape *shape);

/* The index of a struct's member, or -1. */
int shape_member(const struct shape *shape, const char *name);

static inline bool shape_is_integer(const struct shape *shape)
{
	return shape->kind == SHAPE_UNSIGNED || shape->kind == SHAPE_SIGNED;
}

struct value value_member(struct value value, size_t idx);
struct value value_element(struct value value, uint64_t idx);

/* What a variant holds; any other value itself. */
struct value value_selected(struct value value);

/* An unsigned one gives its bits. */
int64_t value_integer(struct value value);
double value_real(struct value value);
const char *value_string(struct value value, size_t *length);

/* An enum's first label, or NULL. */
const char *value_label(struct value value);
uint64_t value_size(struct value value);

/*
 * Follows a path from a struct, also through the names that lttng-sessiond's traces give to
 * flattened members. The result has no shape if the type lacks the path, and no field if only
 * this event does.
 */
struct value value_find(struct value root, const struct lttng_ust_ctl_filter_step *steps,
			size_t count);

#endif
