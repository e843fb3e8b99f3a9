/* The marker table: event IDs, names and layouts. */
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <lttng/ust-ctl-marker.h>

#include "common/base/table.h"
#include "common/ctf/format.h"
#include "common/marker/format.h"
#include "common/marker/uri.h"
#include "common/schema/layout.h"
#include "common/schema/schema.h"

_Static_assert(LTTNG_UST_CTL_MARKER_ID_HEARTBEAT_32 == CTF_HEARTBEAT_32 &&
		       LTTNG_UST_CTL_MARKER_ID_HEARTBEAT_64 == CTF_HEARTBEAT_64 &&
		       LTTNG_UST_CTL_MARKER_ID_FIRST_COMPACT == CTF_COMPACT_FIRST_ID &&
		       LTTNG_UST_CTL_MARKER_ID_FIRST_DYNAMIC == CTF_COMPACT_ID_LIMIT &&
		       LTTNG_UST_CTL_MARKER_ID_LAST == CTF_ID_LIMIT - 1,
	       "the published IDs are the format's");

struct entry {
	struct lttng_ust_ctl_marker marker;
	struct table_node by_name; /* only a name's newest entry is in that table */
	struct table_node by_schema;
	char name[];
};

struct lttng_ust_ctl_marker_table {
	uint32_t next_id; /* no compact or dynamic ID below it is free */
	char error[512];
	struct table by_name;
	struct table by_schema;
	struct entry *by_id[CTF_ID_LIMIT]; /* the pages that no entry touches cost nothing */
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

/* Markers of one name often differ by their format alone. */
static uint64_t hash_schema(const struct lttng_ust_schema_event *schema)
{
	return table_hash_text(schema_hash(schema), schema->model_uri ? schema->model_uri : "");
}

/* The name's newest entry, or NULL. */
static struct entry *find_name(const struct lttng_ust_ctl_marker_table *table, const char *name)
{
	TABLE_FOR_EACH (node, &table->by_name, table_hash_text(0, name)) {
		struct entry *entry = CONTAINER_OF(node, struct entry, by_name);

		if (!strcmp(entry->name, name))
			return entry;
	}
	return NULL;
}

static struct entry *add_entry(struct lttng_ust_ctl_marker_table *table, const char *name,
			       uint32_t id)
{
	struct entry *older = find_name(table, name),
		     *entry = calloc(1, sizeof(*entry) + strlen(name) + 1);

	if (!entry || table_add(&table->by_name, &entry->by_name, table_hash_text(0, name))) {
		free(entry);
		return NULL;
	}
	if (older)
		table_remove(&table->by_name, &older->by_name);
	entry->marker =
		(struct lttng_ust_ctl_marker){.id = id,
					      .name = memcpy(entry->name, name, strlen(name) + 1),
					      .size = LTTNG_UST_CTL_MARKER_SIZE_VARIES,
					      .older = older ? &older->marker : NULL};
	table->by_id[id] = entry;
	return entry;
}

static int entry_set_schema(struct lttng_ust_ctl_marker_table *table, struct entry *entry,
			    const struct lttng_ust_schema_event *schema)
{
	const uint32_t size = layout_fields_size(schema->fields, schema->field_count, false);
	struct lttng_ust_schema_event *copy = NULL;
	char *format = NULL;

	if (marker_uri_decode(schema->model_uri, &format) != -ENOMEM)
		copy = schema_copy(schema);
	if (!copy || table_add(&table->by_schema, &entry->by_schema, hash_schema(schema))) {
		free(copy);
		free(format);
		return fail(table, ENOMEM, "%s: out of memory", entry->name);
	}
	entry->marker.schema = copy;
	entry->marker.format = format;
	if (size != LAYOUT_VARIABLE)
		entry->marker.size = size;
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
	if (!table)
		return;
	for (uint32_t id = 0; id < CTF_ID_LIMIT; id++) {
		struct entry *entry = table->by_id[id];

		if (entry) {
			free((char *)entry->marker.format);
			free((struct lttng_ust_schema_event *)entry->marker.schema);
			free(entry);
		}
	}
	free(table->by_name.buckets);
	free(table->by_schema.buckets);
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
	TABLE_FOR_EACH (node, &table->by_schema, hash_schema(schema)) {
		const struct entry *entry = CONTAINER_OF(node, struct entry, by_schema);

		if (schema_equal(entry->marker.schema, schema))
			return entry;
	}
	return NULL;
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
	while (table->next_id < CTF_ID_LIMIT && table->by_id[table->next_id])
		table->next_id++;
	if (table->next_id == CTF_ID_LIMIT)
		return fail(table, ENOSPC, "%s: every event ID up to 65535 is taken", schema->name);
	entry = add_entry(table, schema->name, table->next_id);
	if (!entry || entry_set_schema(table, entry, schema))
		return fail(table, ENOMEM, "%s: out of memory", schema->name);
	*marker = &entry->marker;
	return 1;
}

int lttng_ust_ctl_marker_set_id(struct lttng_ust_ctl_marker_table *table, const char *name,
				uint32_t id)
{
	struct entry *entry;

	if (check_schema(table, &(struct lttng_ust_schema_event){.name = name}))
		return -EINVAL;
	if (id >= CTF_ID_LIMIT)
		return fail(table, ERANGE, "%s: ID %" PRIu32 " is above 65535", name, id);
	entry = table->by_id[id];
	if (entry && strcmp(entry->name, name) != 0)
		return fail(table, EEXIST, "%s: ID %" PRIu32 " belongs to %s", name, id,
			    entry->name);
	return entry || add_entry(table, name, id) ? 0
						   : fail(table, ENOMEM, "%s: out of memory", name);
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
	struct entry *entry = find_name(table, name);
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
	return id < CTF_ID_LIMIT && table->by_id[id] ? &table->by_id[id]->marker : NULL;
}

const struct lttng_ust_ctl_marker *
lttng_ust_ctl_marker_by_name(const struct lttng_ust_ctl_marker_table *table, const char *name)
{
	const struct entry *entry = find_name(table, name);

	return entry ? &entry->marker : NULL;
}

static int fail_size(struct lttng_ust_ctl_marker_table *table, uint32_t id, bool exact,
		     uint64_t wanted, size_t found)
{
	return fail(table, EMSGSIZE,
		    "%s: its layout takes %s%" PRIu64 " bytes, but the event has %zu",
		    table->by_id[id]->name, exact ? "" : "at least ", wanted, found);
}

/* A result above `available` means that the payload is cut short, and takes at least that. */
static uint64_t walked_size(const struct lttng_ust_schema_event *schema,
			    const unsigned char *payload, size_t available)
{
	const unsigned char *start = available ? payload : (const unsigned char *)"";
	struct walk walk = {.at = start, .end = start + available};

	if (walk_skip_fields(&walk, schema->fields, schema->field_count))
		return walk.at - start;
	return walk.lacking < UINT64_MAX - available ? available + walk.lacking : UINT64_MAX;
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
				   : walked_size(marker->schema, payload, available);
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
