/*
 * Writing the CTF 1.8 metadata of a trace. See lttng_ust_ctl_metadata_create(3).
 *
 * Contract: exported symbols of liblttng-ust-ctl. The info struct grows only at its end.
 */
#ifndef LTTNG_UST_CTL_METADATA_H
#define LTTNG_UST_CTL_METADATA_H

#include <time.h>

#include <lttng/ust-schema.h>

#ifdef __cplusplus
extern "C" {
#endif

/* IDs 0 to 7 are declared under names that start with this. No event has them. */
#define LTTNG_UST_CTL_METADATA_STATIC_PREFIX "lttng_ust_static:"

/* A trace with one stream class, number 0, whose events have the recorder's header. */
struct lttng_ust_ctl_metadata_info {
	uint32_t struct_size;
	uint32_t context_count;
	const struct lttng_ust_schema_field *contexts;
	unsigned char uuid[16];
	const char *hostname; /* or NULL */
	const char *command;  /* or NULL */
	const char *clock_name;
	const char *clock_description; /* or NULL */
	const char *clock_uuid;        /* as text; or NULL */
	uint64_t clock_frequency;      /* in Hz */
	/* One instant, on the trace's clock and on CLOCK_REALTIME. */
	uint64_t clock_value;
	struct timespec wall_time;
};

struct lttng_ust_ctl_metadata;

#pragma GCC visibility push(default)

/* Starts the text with all but the events to come. Returns 0, -EINVAL or -ENOMEM. */
int lttng_ust_ctl_metadata_create(const struct lttng_ust_ctl_metadata_info *info,
				  struct lttng_ust_ctl_metadata **metadata)
	__attribute__((__warn_unused_result__));

/* Accepts NULL. */
void lttng_ust_ctl_metadata_destroy(struct lttng_ust_ctl_metadata *metadata);

/*
 * Appends an event, after those of its structs that are not declared yet. Returns 0, -ERANGE for
 * an ID outside 8 to 65535, -EEXIST for one in use, -EINVAL for a bad schema, or -ENOMEM.
 */
int lttng_ust_ctl_metadata_add_event(struct lttng_ust_ctl_metadata *metadata, uint32_t id,
				     const struct lttng_ust_schema_event *schema)
	__attribute__((__warn_unused_result__));

/* The text so far, which only grows. It is valid until the next call on `metadata`. */
const char *lttng_ust_ctl_metadata_text(const struct lttng_ust_ctl_metadata *metadata,
					size_t *size);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
