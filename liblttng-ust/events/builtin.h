/*
 * Events that the tracer and its helper libraries declare for themselves. They need no call
 * site, and they choose their own `ip` context.
 */
#ifndef LIBLTTNG_UST_EVENTS_BUILTIN_H
#define LIBLTTNG_UST_EVENTS_BUILTIN_H

#include <string.h>

#include <lttng/ust-stage.h>

#include "common/base/compiler.h"

#define FIELD_INTEGER(field_name, type, field_flags) \
	{ \
		.name = (field_name), .kind = LTTNG_UST_KIND_INTEGER, .size = sizeof(type), \
		.flags = (field_flags) \
	}
#define FIELD_UNSIGNED(name, type) FIELD_INTEGER(name, type, 0)
#define FIELD_SIGNED(name, type) FIELD_INTEGER(name, type, LTTNG_UST_FLAG_SIGNED)
#define FIELD_ADDRESS(name) FIELD_INTEGER(name, uintptr_t, LTTNG_UST_FLAG_HEX)
#define FIELD_STRING(field_name) \
	{ \
		.name = (field_name), .kind = LTTNG_UST_KIND_STRING \
	}

/* Defines `variable`. The arguments that remain are its fields. */
#define BUILTIN_EVENT_AT(variable, event_name, level, ...) \
	static const struct lttng_ust_schema_field variable##_fields[] = {__VA_ARGS__}; \
	static struct lttng_ust_event variable = { \
		.schema = {.name = (event_name), \
			   .fields = variable##_fields, \
			   .field_count = sizeof(variable##_fields) / \
					  sizeof(struct lttng_ust_schema_field), \
			   .loglevel = (level)}}
#define BUILTIN_EVENT(variable, name, ...) \
	BUILTIN_EVENT_AT(variable, name, LTTNG_UST_DEFAULT_LOGLEVEL, __VA_ARGS__)

/* Registers the events whose addresses it is given, for the life of the process. */
#define BUILTIN_REGISTER(...) \
	do { \
		static struct lttng_ust_event *const events[] = {__VA_ARGS__}; \
		static struct lttng_ust_provider provider = {sizeof(provider), ARRAY_SIZE(events), \
							     events, NULL}; \
		lttng_ust_provider_register(&provider); \
	} while (0)

#define BUILTIN_CALLER __builtin_return_address(0)

struct builtin_payload {
	unsigned char *cursor;
	struct lttng_ust_stage stage;
};

static ALWAYS_INLINE void builtin_begin(struct builtin_payload *payload)
{
	payload->cursor = lttng_ust_stage_begin(&payload->stage, 0);
}

/* No event has more than LTTNG_UST_STAGE_SLACK bytes of scalars in a row. */
#define BUILTIN_PUT(payload, type, value) \
	do { \
		type scalar = (type)(value); \
		memcpy((payload)->cursor, &scalar, sizeof(scalar)); \
		(payload)->cursor += sizeof(scalar); \
	} while (0)

static ALWAYS_INLINE void builtin_put_string(struct builtin_payload *payload, const char *string)
{
	payload->cursor = lttng_ust_stage_string(&payload->stage, payload->cursor, string);
}

static ALWAYS_INLINE void builtin_put_bytes(struct builtin_payload *payload, const void *bytes,
					    size_t size)
{
	payload->cursor =
		lttng_ust_stage_elements(&payload->stage, payload->cursor, bytes, size, 1);
}

static ALWAYS_INLINE void builtin_commit(struct builtin_payload *payload,
					 const struct lttng_ust_event *event, const void *caller)
{
	lttng_ust_stage_commit(&payload->stage, payload->cursor, event, caller);
}

/* Records an event whose payload is already laid out, if it is enabled. */
static ALWAYS_INLINE void builtin_emit(const struct lttng_ust_event *event, const void *caller,
				       const void *bytes, size_t size)
{
	struct builtin_payload payload;

	if (!lttng_ust_event_enabled(event))
		return;
	builtin_begin(&payload);
	if (size)
		memcpy(payload.cursor, bytes, size);
	payload.cursor += size;
	builtin_commit(&payload, event, caller);
}

#endif
