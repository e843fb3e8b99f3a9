/* The types of fields and their values, whichever source decodes them. */
#ifndef CLI_TRACE_SHAPE_H
#define CLI_TRACE_SHAPE_H

#include <stdbool.h>

#include <lttng/ust-ctl-filter.h>

#include "common/schema/layout.h"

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
	SHAPE_OTHER, /* CTF 1.8 and CTF 2 have none */
};

#define SHAPE_SIZE_VARIES (-1)

struct value_ops;
struct coding;

struct shape {
	const struct value_ops *ops; /* NULL for a type that has no values */
	enum shape_kind kind;
	const char *name;           /* of a member or an option, else NULL */
	char label[32];             /* a member's "name=", if that is short and needs no escapes */
	unsigned char label_length; /* else 0 */
	bool is_enum;
	bool is_hex;
	bool is_implied; /* not worth showing: a sequence's length, a variant's tag, a call's frame
			  */
	bool is_hidden;  /* only filters see it, so no trace has it */
	unsigned int bits;
	uint64_t length; /* of an array */
	int64_t size;    /* in bytes, without padding */
	size_t child_count;
	struct shape *children; /* members, options, or the one type of the elements */
	/* For a source whose fields are plain bytes. The first two save it most calls. */
	bool has_off;     /* this member is `off` bytes into its struct */
	bool is_in_place; /* this integer is `size` bytes in the machine's order */
	uint32_t off;
	struct coding *coding;
};

/* A field with its type. With no field, it stands for the type alone. */
struct value {
	const struct shape *shape;
	const struct field *field; /* only the source knows what this is */
};

/* How a source reads its fields. Each call gets a field of a kind that suits it. */
struct value_ops {
	/* A struct's member, an array's element, or what a variant holds. */
	const struct field *(*child)(struct value value, uint64_t idx);
	uint64_t (*length)(struct value value); /* of an array, a sequence or a string */
	size_t (*option)(struct value value);   /* that a variant holds */
	int64_t (*integer)(struct value value);
	double (*real)(struct value value);
	const char *(*string)(struct value value);
	const char *(*label)(struct value value);
};

/* For sources: make room for the children, fill them in, and then complete the shape. */
void shape_add_children(struct shape *shape, enum shape_kind kind, size_t count);
void shape_complete(struct shape *shape);
void shape_fini(struct shape *shape);

/* The index of a struct's member, or -1. */
int shape_member(const struct shape *shape, const char *name);

static inline bool shape_is_integer(const struct shape *shape)
{
	return shape->kind == SHAPE_UNSIGNED || shape->kind == SHAPE_SIGNED;
}

static inline uint64_t value_length(struct value value)
{
	return value.shape->ops->length(value);
}

static inline struct value value_member(struct value value, size_t idx)
{
	const struct shape *member = &value.shape->children[idx];

	if (!value.field)
		return (struct value){member, NULL};
	if (member->has_off)
		return (struct value){
			member, (const struct field *)((const char *)value.field + member->off)};
	return (struct value){member, value.shape->ops->child(value, idx)};
}

static inline struct value value_element(struct value value, uint64_t idx)
{
	const bool present = value.field && idx < value_length(value);

	return (struct value){value.shape->children,
			      present ? value.shape->ops->child(value, idx) : NULL};
}

/* What a variant holds; any other value itself. */
struct value value_selected(struct value value);

/* An unsigned one gives its bits. */
static inline int64_t value_integer(struct value value)
{
	const struct shape *shape = value.shape;
	const unsigned int spare_bits = 64 - shape->bits;
	uint64_t bits;

	if (!value.field)
		__builtin_unreachable();
	if (!shape->is_in_place)
		return shape->ops->integer(value);
	bits = read_unsigned((const unsigned char *)value.field, shape->size);
	return shape->kind == SHAPE_SIGNED ? (int64_t)(bits << spare_bits) >> spare_bits
					   : (int64_t)bits;
}

static inline double value_real(struct value value)
{
	return value.shape->ops->real(value);
}

static inline const char *value_string(struct value value, size_t *length)
{
	*length = value_length(value);
	return *length ? value.shape->ops->string(value) : "";
}

/* An enum's first label, or NULL. */
static inline const char *value_label(struct value value)
{
	return value.shape->ops->label(value);
}

/* For a value whose size varies. */
uint64_t value_measure(struct value value);

static inline uint64_t value_size(struct value value)
{
	return value.shape->size >= 0 ? (uint64_t)value.shape->size : value_measure(value);
}

/*
 * Follows a path from a struct, also through the names that lttng-sessiond's traces give to
 * flattened members. The result has no shape if the type lacks the path, and no field if only
 * this event does.
 */
struct value value_find(struct value root, const struct lttng_ust_ctl_filter_step *steps,
			size_t count);

#endif
