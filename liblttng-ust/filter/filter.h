/* Filters and captures: bytecode linked against one event's fields. */
#ifndef LIBLTTNG_UST_FILTER_H
#define LIBLTTNG_UST_FILTER_H

#include <lttng/ust-stage.h>

#include "common/schema/layout.h"

/* As the daemon sent it, and untrusted. */
struct bytecode {
	uint32_t length;
	uint32_t reloc_offset;
	uint64_t seqnum;
	bool takes_blobs; /* of a capture; else they are sent as arrays */
	unsigned char data[];
};

struct filter;
struct capture;

/*
 * Linked code expects the hidden fields in its payloads, and may refer to the schema.
 * -EINVAL: malformed, or meaningless for this event. Such a filter accepts nothing.
 */
int filter_link(const struct bytecode *code, const struct lttng_ust_schema_event *schema,
		struct filter **filter) MUST_CHECK;
void filter_destroy(struct filter *filter);

/* Async-signal-safe. The caller holds the RCU read lock. */
bool filter_accepts(const struct filter *filter, const struct payload *payload);

int capture_link(const struct bytecode *code, const struct lttng_ust_schema_event *schema,
		 struct capture **capture) MUST_CHECK;
void capture_destroy(struct capture *capture);

/*
 * Writes one MessagePack array of `count` elements, nil where a capture is NULL, fails or does
 * not fit, and returns its size. `room` is at least count + 3. Async-signal-safe.
 */
size_t capture_encode(struct capture *const *captures, size_t count, const struct payload *payload,
		      unsigned char *out, size_t room);

#endif
