/*
 * The marker table, which ties event IDs to names and layouts, and the formats of markers.
 * See lttng_ust_ctl_marker_table_create(3) and lttng_ust_ctl_marker_format_parse(3).
 *
 * Contract: exported symbols of liblttng-ust-ctl.
 *
 * Results are 0 or a negative errno. One thread at a time may use a table.
 */
#ifndef LTTNG_UST_CTL_MARKER_H
#define LTTNG_UST_CTL_MARKER_H

#include <lttng/ust-event.h>

#ifdef __cplusplus
extern "C" {
#endif

enum lttng_ust_ctl_marker_id {
	/* Static: 0 to 7. The first two name declarations, which CTF keeps in the metadata. */
	LTTNG_UST_CTL_MARKER_ID_SET_ID = 0,
	LTTNG_UST_CTL_MARKER_ID_SET_FORMAT = 1,
	LTTNG_UST_CTL_MARKER_ID_HEARTBEAT_32 = 2,
	LTTNG_UST_CTL_MARKER_ID_HEARTBEAT_64 = 3,
	/* Compact: these fit the 4-byte header. */
	LTTNG_UST_CTL_MARKER_ID_FIRST_COMPACT = 8,
	/* Dynamic: these take a heartbeat header. */
	LTTNG_UST_CTL_MARKER_ID_FIRST_DYNAMIC = 128,
	LTTNG_UST_CTL_MARKER_ID_LAST = 65535
};

#define LTTNG_UST_CTL_MARKER_SIZE_VARIES (-1)

/* One layout of one name. The table owns it, and it keeps its address as long as the table. */
struct lttng_ust_ctl_marker {
	uint32_t id;
	const char *name;
	const char *format;                          /* NULL unless it is a printf-style marker */
	const struct lttng_ust_schema_event *schema; /* NULL while only the ID is set */
	int64_t size;                                /* of the payload, or ..._SIZE_VARIES */
	const struct lttng_ust_ctl_marker *older;    /* this name's previous entry, or NULL */
};

struct lttng_ust_ctl_marker_table;
struct lttng_ust_ctl_marker_format;

#pragma GCC visibility push(default)

int lttng_ust_ctl_marker_table_create(struct lttng_ust_ctl_marker_table **table)
	__attribute__((__warn_unused_result__));

/* Accepts NULL. */
void lttng_ust_ctl_marker_table_destroy(struct lttng_ust_ctl_marker_table *table);

/* A sentence on the table's last failure, which names the marker. */
const char *lttng_ust_ctl_marker_table_error(const struct lttng_ust_ctl_marker_table *table);

/*
 * Finds the entry with this very schema and returns 0, or copies the schema into a new entry with
 * the lowest free compact or dynamic ID and returns 1. -EINVAL for a schema past the limits,
 * -ENOSPC once the IDs have run out.
 */
int lttng_ust_ctl_marker_declare(struct lttng_ust_ctl_marker_table *table,
				 const struct lttng_ust_schema_event *schema,
				 const struct lttng_ust_ctl_marker **marker)
	__attribute__((__warn_unused_result__));

/* A further ID for a name starts a further entry. -EEXIST if another name has the ID. */
int lttng_ust_ctl_marker_set_id(struct lttng_ust_ctl_marker_table *table, const char *name,
				uint32_t id) __attribute__((__warn_unused_result__));

/* Lays out the name's newest entry. -ENOENT if it has no ID, -EEXIST if it has another layout. */
int lttng_ust_ctl_marker_set_format(struct lttng_ust_ctl_marker_table *table, const char *name,
				    const char *format) __attribute__((__warn_unused_result__));

/* Both take constant time, and give NULL for no entry. A name gives its newest. */
const struct lttng_ust_ctl_marker *
lttng_ust_ctl_marker_by_id(const struct lttng_ust_ctl_marker_table *table, uint32_t id);
const struct lttng_ust_ctl_marker *
lttng_ust_ctl_marker_by_name(const struct lttng_ust_ctl_marker_table *table, const char *name);

/*
 * The size of the payload that starts at `payload`, of which `available` bytes may be read.
 * A static size reads nothing. -ENOENT for an unknown ID or layout, -EMSGSIZE if it is cut short.
 */
int lttng_ust_ctl_marker_event_size(struct lttng_ust_ctl_marker_table *table, uint32_t id,
				    const void *payload, size_t available, size_t *size)
	__attribute__((__warn_unused_result__));

/* The same, but -EMSGSIZE unless the layout takes exactly `size` bytes. */
int lttng_ust_ctl_marker_check_size(struct lttng_ust_ctl_marker_table *table, uint32_t id,
				    const void *payload, size_t size)
	__attribute__((__warn_unused_result__));

/* The text may be hostile. With -EINVAL, `*reason` is a static sentence. */
int lttng_ust_ctl_marker_format_parse(const char *text, struct lttng_ust_ctl_marker_format **format,
				      const char **reason) __attribute__((__warn_unused_result__));

/* The same for an event's model URI. -ENOENT if that is NULL or not a marker's. */
int lttng_ust_ctl_marker_format_from_uri(const char *uri,
					 struct lttng_ust_ctl_marker_format **format,
					 const char **reason)
	__attribute__((__warn_unused_result__));

/* Accepts NULL. */
void lttng_ust_ctl_marker_format_destroy(struct lttng_ust_ctl_marker_format *format);

const char *lttng_ust_ctl_marker_format_text(const struct lttng_ust_ctl_marker_format *format);

/* The fields that a marker of this format records on this machine. */
const struct lttng_ust_schema_field *
lttng_ust_ctl_marker_format_fields(const struct lttng_ust_ctl_marker_format *format,
				   uint32_t *count);

/*
 * Applies the format to one value for each field; a long double is `elements`, with its count.
 * Writes and returns as snprintf() does. The text may hold control characters, and NULs from %c.
 */
size_t lttng_ust_ctl_marker_format_apply(const struct lttng_ust_ctl_marker_format *format,
					 const union lttng_ust_value *values, char *buffer,
					 size_t size);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
