/* An argument or a part of one, and the ways from it to other objects and to a field. */
#ifndef CLI_DEBUG_OBJECT_H
#define CLI_DEBUG_OBJECT_H

#include "cli/debug/place.h"
#include "cli/debug/type.h"

struct object {
	struct type type;
	struct place place;
	uint64_t bit_off;   /* within the place */
	unsigned bit_count; /* of a bit-field, else 0 */
};

struct object object_member(struct object object, const struct member *member);

/* Moves along steps such as "->items[2].name". Returns an allocated reason if it cannot. */
char *object_follow(struct object *object, const char *steps, struct debug_index *index);

/*
 * These give a value its sources and its type, or return why they cannot. The first chooses by the
 * object's type. `length` may be NULL.
 */
const char *object_value(struct object object, struct debug_index *index,
			 struct probe_value *value);
const char *object_number(struct object object, struct probe_value *value);
const char *object_text(struct object object, const struct object *length,
			struct probe_value *value);

#endif
