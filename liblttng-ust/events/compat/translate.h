/* Turning LTTng-UST 2.13's event descriptors into schemas. */
#ifndef LIBLTTNG_UST_EVENTS_COMPAT_TRANSLATE_H
#define LIBLTTNG_UST_EVENTS_COMPAT_TRANSLATE_H

#include <lttng/ust-events.h>
#include <lttng/ust-schema.h>

#include "common/base/compiler.h"

/* Owns the schemas of one provider, which share their enumerations. Starts as zeros. */
struct translation {
	struct translated_enum *enums;
	struct translated_event *events;
};

/*
 * The schema points into the descriptor, and is yet to be checked.
 * -EINVAL: a field has a type that no schema can express.
 */
int translate_event(struct translation *translation, const char *provider_name,
		    const struct lttng_ust_event_desc *desc,
		    struct lttng_ust_schema_event *schema) MUST_CHECK;

void translation_fini(struct translation *translation);

#endif
