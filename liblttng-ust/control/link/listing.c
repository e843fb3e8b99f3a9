#include "liblttng-ust/control/link/listing.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include <lttng/ust-event.h>

#include "common/schema/flatten.h"

static enum wire_field_type type_of(const struct lttng_ust_schema_field *field)
{
	switch (field->kind) {
	case LTTNG_UST_KIND_INTEGER:
		return WIRE_FIELD_INTEGER;
	case LTTNG_UST_KIND_ENUM:
		return WIRE_FIELD_ENUM;
	case LTTNG_UST_KIND_FLOAT:
		return WIRE_FIELD_FLOAT;
	case LTTNG_UST_KIND_STRING:
		return WIRE_FIELD_STRING;
	case LTTNG_UST_KIND_ARRAY:
	case LTTNG_UST_KIND_SEQUENCE:
		return field->flags & LTTNG_UST_FLAG_TEXT ? WIRE_FIELD_STRING : WIRE_FIELD_OTHER;
	default:
		return WIRE_FIELD_OTHER;
	}
}

static void add_entry(struct listing *listing, const struct lttng_ust_schema_event *event,
		      const char *field, enum wire_field_type type, bool is_hidden)
{
	wire_put_u32(&listing->entries, event->loglevel);
	wire_put_u32(&listing->entries, type);
	wire_put_u32(&listing->entries, is_hidden);
	wire_put_text(&listing->entries, event->name);
	wire_put_text(&listing->entries, field);
}

/* A struct's members are listed by the names that they have in a session daemon's trace. */
static void add_fields(struct listing *listing, const struct lttng_ust_schema_event *event,
		       const struct lttng_ust_schema_struct *scope, const struct flat_name *outer,
		       bool is_hidden)
{
	for (uint32_t i = 0; i < scope->field_count; i++) {
		const struct lttng_ust_schema_field *field = &scope->fields[i];
		const bool hides = is_hidden || field->flags & LTTNG_UST_FLAG_HIDDEN;
		const struct flat_name flat = flat_name_join(outer, field->name);
		const char *name = outer->text[0] ? flat.text : field->name;

		if (field->kind == LTTNG_UST_KIND_STRUCT) {
			add_fields(listing, event, field->structure, &flat, hides);
			continue;
		}
		if (field->kind == LTTNG_UST_KIND_SEQUENCE) {
			char length[WIRE_NAME_SIZE + sizeof(SCHEMA_LENGTH_NAME)];

			snprintf(length, sizeof(length), SCHEMA_LENGTH_NAME, name);
			length[LTTNG_UST_MAX_NAME_LENGTH] = '\0';
			add_entry(listing, event, length, WIRE_FIELD_INTEGER, hides);
		}
		add_entry(listing, event, name, type_of(field), hides);
	}
}

int listing_init(struct listing *listing, bool fields)
{
	struct lttng_ust_schema_event **events;
	size_t count;
	const int result = lttng_ust_event_list(&events, &count);

	*listing = (struct listing){0};
	if (result)
		return result;
	for (size_t i = 0; i < count; i++) {
		const struct lttng_ust_schema_struct scope = {NULL, events[i]->fields,
							      fields ? events[i]->field_count : 0};
		const size_t size_before = listing->entries.size;

		add_fields(listing, events[i], &scope, &(struct flat_name){""}, false);
		if (listing->entries.size == size_before)
			add_entry(listing, events[i], "", WIRE_FIELD_OTHER, true);
		free(events[i]);
	}
	free(events);
	if (!listing->entries.failed)
		return 0;
	listing_fini(listing);
	return -ENOMEM;
}

void listing_fini(struct listing *listing)
{
	buffer_fini(&listing->entries);
}

bool listing_next(struct listing *listing, struct wire_entry *entry)
{
	struct wire_cursor cursor = {.left = listing->entries.size - listing->next_off};

	if (!cursor.left)
		return false;
	cursor.next = listing->entries.data + listing->next_off;
	entry->loglevel = (int32_t)wire_get_u32(&cursor);
	entry->field_type = (int32_t)wire_get_u32(&cursor);
	entry->field_is_hidden = (int32_t)wire_get_u32(&cursor);
	wire_copy_name(entry->event, wire_get_text(&cursor, SIZE_MAX), sizeof(entry->event));
	wire_copy_name(entry->field, wire_get_text(&cursor, SIZE_MAX), sizeof(entry->field));
	listing->next_off = listing->entries.size - cursor.left;
	return true;
}
