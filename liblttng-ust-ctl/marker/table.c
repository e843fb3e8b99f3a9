/*
 * The marker table. IDs are bounded, so its three indexes have fixed sizes, and the pages that
 * no entry touches cost nothing.
 */
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <lttng/ust-ctl-marker.h>

#include "common/marker/format.h"
#include "common/marker/uri.h"
#include "common/schema.h"
#include "liblttng-ust-ctl/marker/size.h"

#define ID_COUNT (LTTNG_UST_CTL_MARKER_ID_LAST + 1)
#define BUCKET_COUNT 32768

struct entry {
	struct lttng_ust_ctl_marker marker;
	struct entry *next_name; /* only a name's newest entry is in this chain */
	struct entry *next_schema;
	uint64_t schema_hash;
	char name[];
};

struct lttng_ust_ctl_marker_table {
	uint32_t next_id; /* no compact or dynamic ID below it is free */
	char error[512];
	struct entry *by_id[ID_COUNT];
	struct entry *by_name[BUCKET_COUNT];
	struct entry *by_schema[BUCKET_COUNT];
};

static int __attribute__((format(printf, 3, 4)))
fail(struct lttng_ust_ctl_marker_table *table, int error, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(table->error, sizeof(table->error), format, args);
	va_end(args);
	return -error;
}

static uint64_t hash_text(const char *text)
{
	return schema_hash(&(struct lttng_ust_schema_event){.name = text});
}

/* Markers of one name often differ by their format alone. */
static uint64_t hash_schema(const struct lttng_ust_schema_event *schema)
{
	return schema_hash(schema) * 31 + hash_text(schema->model_uri ? schema->model_uri : "");
}

/* The link that holds the name's newest entry, or the NULL that ends its bucket. */
static struct entry **name_link(const struct lttng_ust_ctl_marker_table *table, const char *name)
{
	struct entry *const *link = &table->by_name[hash_text(name) % BUCKET_COUNT];

	while (*link && strcmp((*link)->name, name) != 0)
		link = &(*link)->next_name;
	return (struct entry **)link;
}

static struct entry *entry_create(const char *name)
{
	size_t size = strlen(name) + 1;
	struct entry *entry = calloc(1, sizeof(*entry) + size);

	if (entry) {
		entry->marker.name = memcpy(entry->name, name, size);
		entry->marker.size = LTTNG_UST_CTL_MARKER_SIZE_VARIES;
	}
	return entry;
}

static void entry_insert(struct lttng_ust_ctl_marker_table *table, struct entry *entry, uint32_t id)
{
	struct entry **link = name_link(table, entry->name);

	if (*link) {
		entry->marker.older = &(*link)->marker;
		entry->next_name = (*link)->next_name;
	}
	*link = entry;
	entry->marker.id = id;
	table->by_id[id] = entry;
}

static int entry_set_schema(struct lttng_ust_ctl_marker_table *table, struct entry *entry,
			    const struct lttng_ust_schema_event *schema)
{
	struct entry **bucket;
	char *format = NULL;

	if (marker_uri_decode(schema->model_uri, &format) != -ENOMEM)
		entry->marker.schema = schema_copy(schema);
	if (!entry->marker.schema) {
		free(format);
		return fail(table, ENOMEM, "%s: out of memory", entry->name);
	}
	entry->marker.format = format;
	entry->marker.size = marker_static_size(schema);
	entry->schema_hash = hash_schema(schema);
	bucket = &table->by_schema[entry->schema_hash % BUCKET_COUNT];
	entry->next_schema = *bucket;
	*bucket = entry;
	return 0;
}

int lttng_ust_ctl_marker_table_create(struct lttng_ust_ctl_marker_table **table)
{
	*table = calloc(1, sizeof(**table));
	if (!*table)
		return -ENOMEM;
	(*table)->next_id = LTTNG_UST_CTL_MARKER_ID_FIRST_COMPACT;
	return 0;
}

void lttng_ust_ctl_marker_table_destroy(struct lttng_ust_ctl_marker_table *table)
{
	for (uint32_t id = 0; table && id < ID_COUNT; id++) {
		struct entry *entry = table->by_id[id];

		if (entry) {
			free((char *)entry->marker.format);
			free((struct lttng_ust_schema_event *)entry->marker.schema);
			free(entry);
		}
	}
	free(table);
}

const char *lttng_ust_ctl_marker_table_error(const struct lttng_ust_ctl_marker_table *table)
{
	return table->error;
}

static int check_schema(struct lttng_ust_ctl_marker_table *table,
			const struct lttng_ust_schema_event *schema)
{
	const char *reason = schema_check(schema);

	if (!reason)
		return 0;
	return fail(table, EINVAL, "%.255s: %s", schema->name ? schema->name : "an event", reason);
}

static const struct entry *find_schema(const struct lttng_ust_ctl_marker_table *table,
				       const struct lttng_ust_schema_event *schema)
{
	uint64_t hash = hash_schema(schema);
	const struct entry *entry = table->by_schema[hash % BUCKET_COUNT];

	while (entry && (entry->schema_hash != hash || !schema_equal(entry->marker.schema, schema)))
		entry = entry->next_schema;
	return entry;
}

int lttng_ust_ctl_marker_declare(struct lttng_ust_ctl_marker_table *table,
				 const struct lttng_ust_schema_event *schema,
				 const struct lttng_ust_ctl_marker **marker)
{
	const struct entry *known;
	struct entry *entry;

	if (check_schema(table, schema))
		return -EINVAL;
	known = find_schema(table, schema);
	if (known) {
		*marker = &known->marker;
		return 0;
	}
	while (table->next_id < ID_COUNT && table->by_id[table->next_id])
		table->next_id++;
	if (table->next_id == ID_COUNT)
		return fail(table, ENOSPC, "%s: every event ID up to 65535 is taken", schema->name);
	entry = entry_create(schema->name);
	if (!entry || entry_set_schema(table, entry, schema)) {
		free(entry);
		return fail(table, ENOMEM, "%s: out of memory", schema->name);
	}
	entry_insert(table, entry, table->next_id);
	*marker = &entry->marker;
	return 1;
}

int lttng_ust_ctl_marker_set_id(struct lttng_ust_ctl_marker_table *table, const char *name,
				uint32_t id)
{
	struct entry *entry;

	if (check_schema(table, &(struct lttng_ust_schema_event){.name = name}))
		return -EINVAL;
	if (id >= ID_COUNT)
		return fail(table, ERANGE, "%s: ID %" PRIu32 " is above 65535", name, id);
	entry = table->by_id[id];
	if (entry && strcmp(entry->name, name) != 0)
		return fail(table, EEXIST, "%s: ID %" PRIu32 " belongs to %s", name, id,
			    entry->name);
	if (entry)
		return 0;
	entry = entry_create(name);
	if (!entry)
		return fail(table, ENOMEM, "%s: out of memory", name);
	entry_insert(table, entry, id);
	return 0;
}

static int entry_set_format(struct lttng_ust_ctl_marker_table *table, struct entry *entry,
			    const struct marker_format *format)
{
	char *uri = marker_uri_encode(format->text);
	const struct lttng_ust_schema_event schema = {
		entry->name, format->fields, format->field_count, LTTNG_UST_DEFAULT_LOGLEVEL, uri};
	int result = uri ? entry_set_schema(table, entry, &schema)
			 : fail(table, ENOMEM, "%s: out of memory", entry->name);

	free(uri);
	return result;
}

int lttng_ust_ctl_marker_set_format(struct lttng_ust_ctl_marker_table *table, const char *name,
				    const char *format)
{
	struct entry *entry = *name_link(table, name);
	struct marker_format parsed;
	const char *reason;
	int result;

	if (!entry)
		return fail(table, ENOENT, "%.255s: it has no ID to give a format to", name);
	if (entry->marker.format && !strcmp(entry->marker.format, format))
		return 0;
	if (entry->marker.schema)
		return fail(table, EEXIST, "%s: ID %" PRIu32 " already has another layout", name,
			    entry->marker.id);
	result = marker_format_init(&parsed, format, &reason);
	if (result)
		return fail(table, -result, "%s: its format cannot be served: %s", name, reason);
	result = entry_set_format(table, entry, &parsed);
	marker_format_fini(&parsed);
	return result;
}

const struct lttng_ust_ctl_marker *
lttng_ust_ctl_marker_by_id(const struct lttng_ust_ctl_marker_table *table, uint32_t id)
{
	return id < ID_COUNT && table->by_id[id] ? &table->by_id[id]->marker : NULL;
}

const struct lttng_ust_ctl_marker *
lttng_ust_ctl_marker_by_name(const struct lttng_ust_ctl_marker_table *table, const char *name)
{
	const struct entry *entry = *name_link(table, name);

	return entry ? &entry->marker : NULL;
}

static int fail_size(struct lttng_ust_ctl_marker_table *table, uint32_t id, bool exact,
		     uint64_t wanted, size_t found)
{
	return fail(table, EMSGSIZE,
		    "%s: its layout takes %s%" PRIu64 " bytes, but the event has %zu",
		    table->by_id[id]->name, exact ? "" : "at least ", wanted, found);
}

int lttng_ust_ctl_marker_event_size(struct lttng_ust_ctl_marker_table *table, uint32_t id,
				    const void *payload, size_t available, size_t *size)
{
	const struct lttng_ust_ctl_marker *marker = lttng_ust_ctl_marker_by_id(table, id);
	uint64_t wanted;

	if (!marker)
		return fail(table, ENOENT, "no marker has ID %" PRIu32, id);
	if (!marker->schema)
		return fail(table, ENOENT, "%s: it has no format yet", marker->name);
	wanted = marker->size >= 0 ? (uint64_t)marker->size
				   : marker_payload_size(marker->schema, payload, available);
	if (wanted > available)
		return fail_size(table, id, marker->size >= 0, wanted, available);
	*size = wanted;
	return 0;
}

int lttng_ust_ctl_marker_check_size(struct lttng_ust_ctl_marker_table *table, uint32_t id,
				    const void *payload, size_t size)
{
	size_t wanted = 0;
	int result = lttng_ust_ctl_marker_event_size(table, id, payload, size, &wanted);

	if (result)
		return result;
	return wanted == size ? 0 : fail_size(table, id, true, wanted, size);
}
