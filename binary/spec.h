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

struct probe_spec {
	enum probe_kind kind;
	char *text;     /* as the user wrote it */
	char *binary;   /* NULL for every object */
	char *provider; /* SDT only */
	char *name;
	unsigned when;   /* enum probe_when */
	bool has_fields; /* even an empty list */
	bool has_result;
	unsigned field_count;
	struct probe_field fields[PROBE_MAX_FIELDS];
	struct probe_field result;
};

/* Returns 0, -EINVAL or -ENOMEM. After a failure there is nothing to release. */
int probe_spec_parse(struct probe_spec *spec, enum probe_kind kind, const char *text,
		     struct probe_problem *problem) MUST_CHECK;
void probe_spec_fini(struct probe_spec *spec);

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
