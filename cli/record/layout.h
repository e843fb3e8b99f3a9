/* Finding where an event ends. Events carry no length: only their fields tell. */
#ifndef CLI_RECORD_LAYOUT_H
#define CLI_RECORD_LAYOUT_H

#include <lttng/ust-schema.h>

struct layout;

/* Of the contexts and payload that follow an event's header. Free it with free(). */
struct layout *layout_create(const struct lttng_ust_schema_field *contexts, size_t context_count,
			     const struct lttng_ust_schema_event *schema);

/* The size of every such event, or SIZE_MAX if it varies. */
size_t layout_fixed_size(const struct layout *layout);

/* Returns the end of the event at `body`, or NULL if it is malformed or passes `end`. */
const unsigned char *layout_skip(const struct layout *layout, const unsigned char *body,
				 const unsigned char *end);

#endif
