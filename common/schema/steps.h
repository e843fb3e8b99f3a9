/*
 * Finding where an event in a trace ends. Events carry no length: only their fields tell. Steps
 * do what a walk over the fields does, with each run of fixed sizes added up beforehand.
 */
#ifndef COMMON_SCHEMA_STEPS_H
#define COMMON_SCHEMA_STEPS_H

#include "common/schema/layout.h"

struct step {
	uint32_t bytes_before;                      /* of fields whose size is fixed */
	const struct lttng_ust_schema_field *field; /* whose size varies; NULL in the last step */
};

/* For the contexts and payload after a header, which must outlive it. For free(), or NULL. */
struct step *steps_create(const struct lttng_ust_schema_field *contexts, size_t context_count,
			  const struct lttng_ust_schema_event *schema);

/* The size of every such event, or LAYOUT_VARIABLE. */
static inline uint32_t steps_fixed_size(const struct step *steps)
{
	return steps->field ? LAYOUT_VARIABLE : steps->bytes_before;
}

/* Returns the end of the event at `body`, or NULL if it is malformed or passes `end`. */
const unsigned char *steps_skip(const struct step *steps, const unsigned char *body,
				const unsigned char *end);

#endif
