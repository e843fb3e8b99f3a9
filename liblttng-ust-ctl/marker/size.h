/* The bytes that a payload takes in a trace. Both take checked schemas. */
#ifndef LIBLTTNG_UST_CTL_MARKER_SIZE_H
#define LIBLTTNG_UST_CTL_MARKER_SIZE_H

#include <lttng/ust-schema.h>

/* -1 if it depends on the values. */
int64_t marker_static_size(const struct lttng_ust_schema_event *schema);

/* A result above `available` means that the payload is cut short, and takes at least that. */
uint64_t marker_payload_size(const struct lttng_ust_schema_event *schema,
			     const unsigned char *payload, size_t available);

#endif
