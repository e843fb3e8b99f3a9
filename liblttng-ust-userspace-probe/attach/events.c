/* Declares the events of probes. The caller serializes these functions. */
#include "liblttng-ust-userspace-probe/attach/events.h"

#include <stdio.h>

#include "common/base/table.h"
#include "common/base/array.h"

#define NAME_SIZE (LTTNG_UST_MAX_NAME_LENGTH + 1)
#define HASH_LENGTH 9

struct declared {
	struct table_node node;
	struct lttng_ust_event event;
	struct probe_field fields[];
};

struct batch {
	struct lttng_ust_provider provider;
	struct batch *older;
};

static struct table declared_events;
static struct lttng_ust_event **pending;
static size_t pending_count;
static struct batch *batches;

/* A name that is too long is cut, and a hash of the whole keeps it apart from others. */
static void make_name(char *text, const char *provider, const char *name, const char *suffix)
{
	size_t room = NAME_SIZE - strlen(suffix);

	if ((size_t)snprintf(text, room, "%s:%s", provider, name) >= room)
		snprintf(text + room - 1 - HASH_LENGTH, HASH_LENGTH + 1, "~%08x",
			 (uint32_t)table_hash_text(0, name));
	snprintf(text + strlen(text), strlen(suffix) + 1, "%s", suffix);
	for (char *c = text; *c; c++) {
		if ((unsigned char)*c < ' ' || strchr("\"\\\x7f", *c))
			*c = '_';
	}
}

static bool is_same(const struct declared *declared, const char *name,
		    const struct probe_field *fields, unsigned count)
{
	if (declared->event.schema.field_count != count ||
	    strcmp(declared->event.schema.name, name) != 0)
		return false;
	for (unsigned i = 0; i < count; i++) {
		const struct probe_field *field = &declared->fields[i];

		if (strcmp(field->name, fields[i].name) != 0 ||
		    field->type.class != fields[i].type.class ||
		    field->type.size != fields[i].type.size)
			return false;
	}
	return true;
}

static struct lttng_ust_schema_field describe(const struct probe_field *field)
{
	static const struct lttng_ust_schema_field by_class[] = {
		[PROBE_SIGNED] = {.kind = LTTNG_UST_KIND_INTEGER, .flags = LTTNG_UST_FLAG_SIGNED},
		[PROBE_UNSIGNED] = {.kind = LTTNG_UST_KIND_INTEGER},
		[PROBE_POINTER] = {.kind = LTTNG_UST_KIND_INTEGER, .flags = LTTNG_UST_FLAG_HEX},
		[PROBE_REAL] = {.kind = LTTNG_UST_KIND_FLOAT},
		[PROBE_STRING] = {.kind = LTTNG_UST_KIND_STRING},
	};
	struct lttng_ust_schema_field described = by_class[field->type.class];

	described.name = field->name;
	described.size = field->type.class == PROBE_STRING ? 0 : field->type.size;
	return described;
}

static struct declared *create(const char *name, const struct probe_field *fields, unsigned count)
{
	struct declared *declared = calloc(1, sizeof(*declared) + count * sizeof(*fields));
	struct lttng_ust_schema_field *described = calloc(count + 1, sizeof(*described));
	char *name_copy = strdup(name);

	if (!declared || !described || !name_copy || !ARRAY_GROW(pending, pending_count) ||
	    table_add(&declared_events, &declared->node, table_hash_text(0, name))) {
		free(declared);
		free(described);
		free(name_copy);
		return NULL;
	}
	for (unsigned i = 0; i < count; i++) {
		declared->fields[i] = fields[i];
		described[i] = describe(&declared->fields[i]);
	}
	declared->event.schema = (struct lttng_ust_schema_event){name_copy, described, count,
								 LTTNG_UST_DEFAULT_LOGLEVEL, NULL};
	pending[pending_count++] = &declared->event;
	return declared;
}

const struct lttng_ust_event *events_declare(const char *provider, const char *name,
					     const char *suffix, const struct probe_field *fields,
					     unsigned count)
{
	struct declared *declared;
	char text[NAME_SIZE];

	make_name(text, provider, name, suffix);
	TABLE_FOR_EACH (node, &declared_events, table_hash_text(0, text)) {
		declared = CONTAINER_OF(node, struct declared, node);
		if (is_same(declared, text, fields, count))
			return &declared->event;
	}
	declared = create(text, fields, count);
	return declared ? &declared->event : NULL;
}

struct lttng_ust_provider *events_take_batch(void)
{
	struct batch *batch = pending_count ? malloc(sizeof(*batch)) : NULL;

	if (!batch)
		return NULL;
	*batch = (struct batch){{sizeof(batch->provider), pending_count, pending, NULL}, batches};
	batches = batch;
	pending = NULL;
	pending_count = 0;
	return &batch->provider;
}
