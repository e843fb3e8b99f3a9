/* What DWARF says of types, and of the parameters of a function. */
#ifndef CLI_DEBUG_TYPE_H
#define CLI_DEBUG_TYPE_H

#include "cli/base/text.h"
#include "cli/debug/index.h"

#define DEBUG_MAX_PARAMETERS 64

enum type_kind {
	TYPE_VOID,
	TYPE_SIGNED,
	TYPE_UNSIGNED,
	TYPE_REAL, /* of any size */
	TYPE_COMPLEX,
	TYPE_POINTER,
	TYPE_REFERENCE,
	TYPE_ARRAY,
	TYPE_RECORD, /* a struct, a class or a union */
	TYPE_UNKNOWN,
};

/* With its typedefs and qualifiers taken off. */
struct type {
	Dwarf_Die entry;
	enum type_kind kind;
	uint64_t size; /* 0 for a record that is only declared */
};

/* The type of a parameter, a member or a result, or what a pointer or an array has. */
struct type type_of(Dwarf_Die *owner);

/* Looks in the other units for a record that is only declared. */
void type_complete(struct type *type, struct debug_index *index);

bool type_is_scalar(const struct type *type);
bool type_is_plain_char(struct type *type);

struct member {
	struct type type;
	uint64_t bit_off;
	unsigned bit_count; /* of a bit-field, else 0 */
};

/* False for a child of a record that takes no room at a fixed place in it. */
bool type_read_member(Dwarf_Die *child, struct member *member);

struct parameters {
	Dwarf_Die items[DEBUG_MAX_PARAMETERS]; /* in the order of the source */
	size_t count;
};

void type_read_parameters(Dwarf_Die *function, struct parameters *parameters);

/* "(struct order *order, int tries) -> long" */
void type_add_signature(struct text *out, Dwarf_Die *function);

#endif
