/* Probe specifications, as lttng-ust-probes(7) defines them. */
#ifndef BINARY_SPEC_H
#define BINARY_SPEC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/base/compiler.h"
#include "binary/problem.h"

#define PROBE_MAX_FIELDS 16
#define PROBE_MAX_FIELD_NAME 63
#define PROBE_MAX_SPEC_LENGTH 8191

#define PROBE_DIGITS "0123456789"
#define PROBE_WORD "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" PROBE_DIGITS
#define PROBE_ALL_ARGUMENTS "..."

enum probe_kind {
	PROBE_FUNCTION,
	PROBE_SDT,
};

enum probe_when {
	PROBE_AT_ENTRY = 1,
	PROBE_AT_RETURN = 2,
};

enum probe_class {
	PROBE_SIGNED,
	PROBE_UNSIGNED,
	PROBE_POINTER,
	PROBE_REAL,
	PROBE_STRING,
};

struct probe_type {
	uint8_t class; /* enum probe_class */
	uint8_t size;
};

struct probe_field {
	char name[PROBE_MAX_FIELD_NAME + 1];
	struct probe_type type;
};

#define PROBE_DEFAULT_RESULT ((struct probe_field){"retval", {PROBE_SIGNED, 8}})

/* More about a field. Its type has no size if debug information is to give it. */
struct probe_wish {
	char *path;   /* "order->id" or PROBE_ALL_ARGUMENTS, with no blanks */
	char *length; /* of text: a number, another field's name, or a path. Or NULL. */
};

enum probe_list {
	PROBE_LIST_NONE,
	PROBE_LIST_TYPED, /* arguments by position; it may be empty */
	PROBE_LIST_PATHS, /* arguments by name, from debug information */
};

struct probe_spec {
	enum probe_kind kind;
	char *text;     /* as the user wrote it */
	char *binary;   /* NULL for every object */
	char *provider; /* SDT only */
	char *name;
	uint64_t address; /* if the name is one, else 0 */
	char *signature;  /* "(int, char *) const", if a list may be one. Else NULL. */
	bool is_signature_sure;
	unsigned when; /* enum probe_when */
	enum probe_list list;
	bool has_result;
	unsigned field_count;
	struct probe_field fields[PROBE_MAX_FIELDS];
	struct probe_wish wishes[PROBE_MAX_FIELDS];
	struct probe_field result;
};

/* Returns 0, -EINVAL or -ENOMEM. After a failure there is nothing to release. */
int probe_spec_parse(struct probe_spec *spec, enum probe_kind kind, const char *text,
		     struct probe_problem *problem) MUST_CHECK;
void probe_spec_fini(struct probe_spec *spec);

/* The index of the field of this name, or -1. */
int probe_spec_field(const struct probe_spec *spec, const char *name);

/* One item of LTTNG_UST_PROBES. Without a prefix it may have a reading of each kind. */
struct probe_item {
	struct probe_spec readings[2];
	unsigned count;
};

/* Parses the item at *list and moves past it. Returns 1, 0 at the end, or a negative errno. */
int probe_item_next(struct probe_item *item, const char **list,
		    struct probe_problem *problem) MUST_CHECK;
void probe_item_fini(struct probe_item *item);

#endif
