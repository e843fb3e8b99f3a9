/* An event with a field of every kind, and stand-ins for the tracer's stage and contexts. */
#ifndef TESTS_UNIT_FILTER_FIXTURE_H
#define TESTS_UNIT_FILTER_FIXTURE_H

#include <lttng/ust-ctl-filter.h>

#include "liblttng-ust/context/context.h"
#include "liblttng-ust/filter/filter.h"

#define FIELD(name_, kind_, ...) \
	{ \
		.name = (name_), .kind = LTTNG_UST_KIND_##kind_, __VA_ARGS__ \
	}
#define STRUCT(fields) (&(const struct lttng_ust_schema_struct){"s", fields, ARRAY_SIZE(fields)})
#define EVENT(fields) \
	(&(const struct lttng_ust_schema_event){"p:e", fields, ARRAY_SIZE(fields), 13, NULL})

#define FIXTURE_VPID 42
#define FIXTURE_PROCNAME "ab"

extern const struct lttng_ust_schema_event *const fixture_schema;

/* What every `$app` context reads as. */
extern struct context_value fixture_app_value;

/* Where the stand-in stage writes. The cursor is NULL once that has overflowed. */
extern unsigned char fixture_stage[1 << 20];

/* Both are for free(). */
struct bytecode *bytecode_from_bytes(const void *data, uint32_t length, uint32_t reloc_offset);
struct bytecode *bytecode_from_filter(const struct lttng_ust_ctl_filter *compiled);

/* A copy on the heap, so that ASan sees any read past it. */
struct payload payload_copy(const void *bytes, size_t size);
void payload_free(struct payload *payload);

#endif
