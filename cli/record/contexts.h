/* The contexts that `-c` names: how to ask for each, and the field that it adds to events. */
#ifndef CLI_RECORD_CONTEXTS_H
#define CLI_RECORD_CONTEXTS_H

#include <stdbool.h>

#include "common/schema/contexts.h"
#include "common/wire/buffer.h"

/* Starts as zeros. */
struct contexts {
	size_t count;
	struct wire_context requests[CHANNEL_MAX_CONTEXTS];
	struct lttng_ust_schema_field fields[CHANNEL_MAX_CONTEXTS];
};

/* Ignores a repeat. Prints the cause and returns false if the context cannot be recorded. */
bool contexts_add(struct contexts *contexts, const char *name);

bool contexts_have(const struct contexts *contexts, const char *field_name);

/* For the help, and for free(). */
char *contexts_describe(void);

/* Whether a process that declares these fields writes the bytes that the metadata promises. */
bool contexts_agree(const struct contexts *contexts, const struct lttng_ust_schema_field *fields,
		    size_t count);

#endif
