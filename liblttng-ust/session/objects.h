/*
 * The objects behind session.h. The tracer's lock guards them, except where an event reads what
 * never changes once a route refers to it.
 */
#ifndef LIBLTTNG_UST_SESSION_OBJECTS_H
#define LIBLTTNG_UST_SESSION_OBJECTS_H

#include "common/base/table.h"
#include "liblttng-ust-common/rcu.h"
#include "liblttng-ust/emit/route.h"
#include "liblttng-ust/session/session.h"

#define RULE_MAX_CAPTURES 1024

struct code_list {
	struct bytecode **codes; /* by sequence number */
	size_t count;
};

struct rule {
	struct rule *next;
	struct owner *owner;
	struct channel *channel; /* a notifier has neither this nor a map */
	struct map *map;
	struct wire_cursor key;
	struct notifier notifier;
	struct rule_match match;
	bool enabled;
	char **exclusions;
	size_t exclusion_count;
	struct code_list filters;
	struct code_list captures;
};

enum channel_state {
	CHANNEL_NEW,
	CHANNEL_REGISTERED,
	CHANNEL_REFUSED, /* its events are counted as lost */
};

struct channel {
	struct rcu_garbage garbage;
	struct channel *next;
	struct session *session;
	struct channel_address address;
	struct rule *rules;
	struct table ids; /* of struct event_id */
	enum channel_state state;
	int refusal; /* the error, with CHANNEL_REFUSED */
	bool enabled;

	struct outlet outlet;
};

struct map {
	struct rcu_garbage garbage;
	struct map *next;
	struct session *session;
	struct channel_address address;
	struct rule *rules;
	struct table keys;
	bool coalesces;
	uint32_t mapped_count;

	struct tally tally;
};

struct session {
	struct session *next;
	struct owner *owner;
	struct channel *channels;
	struct map *maps;
	bool active;
	bool dump_due;
};

struct owner {
	struct owner *next;
	const struct owner_ops *ops;
	struct link *link;
	struct owner *predecessor;
	struct session *sessions;
	struct rule *notifiers;
	bool is_replaced;
	bool changed;           /* every event needs a second look */
	uint64_t synced_serial; /* else only providers that are newer than this do */
};

#pragma GCC visibility push(hidden)
extern struct owner *owners;
#pragma GCC visibility pop

/* Whether the rule is enabled and selects the event, filters aside. */
bool rule_selects(const struct rule *rule, const struct lttng_ust_schema_event *schema);
bool rules_select(const struct rule *list, const struct lttng_ust_schema_event *schema);

/* The index of the cell where a rule counts an event, or a negative errno if it has none. */
int64_t map_cell(const struct rule *rule, const char *event_name);

/* Asks for the keys that newer providers need. Drops the tracer's lock for each. */
int map_sync(struct map *map, uint64_t since_serial);

/* Frees a map that no route refers to any more. */
void map_free(struct rcu_garbage *garbage);

/* Routes hold copies of what they need, so rules can go at once. */
void rules_free(struct rule *list);

/*
 * Publishes the absence of what was just unlinked, releases the tracer's lock, and waits until
 * no event uses it. Only notifiers need RCU_FOREVER: their counter is unmapped next, while all
 * else is garbage that can stay.
 */
void objects_withdraw_and_unlock(int patience_ms);

#endif
