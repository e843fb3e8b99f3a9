/* The registry's records, for those who hold the tracer's lock. */
#ifndef LIBLTTNG_UST_SESSION_ENTRIES_H
#define LIBLTTNG_UST_SESSION_ENTRIES_H

#include "liblttng-ust-common/home.h"
#include "liblttng-ust/session/registry.h"
#include "liblttng-ust/session/type.h"

struct entry {
	struct event_type *type; /* NULL until a rule selects the event */
	bool is_invalid;
	bool is_reported;
	bool is_attached;
};

struct lttng_ust_registration {
	struct lttng_ust_registration *older;
	struct lttng_ust_registration *newer;
	uint64_t serial; /* from 1 */
	struct lttng_ust_event *const *events;
	uint32_t count;
	const struct registry_adapter *adapter;
	struct home home;
	struct entry entries[];
};

/* The oldest registration that is newer than `serial`, or NULL. */
struct lttng_ust_registration *registry_since(uint64_t serial);
uint64_t registry_serial(void);

/* For an event that a rule selects. NULL, and reported once, if it cannot be recorded. */
struct event_type *entry_type(struct lttng_ust_registration *registration, uint32_t idx);

#endif
