/*
 * What daemons build inside the application: sessions, channels, maps, rules and notifiers.
 *
 * An owner stands for one connection to a daemon. One thread at a time may use an owner and its
 * objects; each call takes the tracer's lock itself. Changes reach events at owner_sync().
 * Destroying an object destroys those below it. Results are 0 or a negative errno.
 */
#ifndef LIBLTTNG_UST_SESSION_SESSION_H
#define LIBLTTNG_UST_SESSION_SESSION_H

#include "common/ring/writer.h"
#include "common/wire/buffer.h"
#include "liblttng-ust/context/context.h"
#include "liblttng-ust/emit/notify.h"
#include "liblttng-ust/filter/filter.h"

struct owner;
struct session;
struct channel;
struct map;
struct rule;

struct link; /* the control code's */

struct channel_address {
	int session_handle;
	int channel_handle;
};

/* These run inside owner_sync(), on its thread, without the tracer's lock. */
struct owner_ops {
	int (*register_channel)(struct link *link, struct channel_address address,
				const struct lttng_ust_schema_field *contexts, size_t count,
				enum ring_header *header);
	/* Fills each of `ids` with an ID or a negative errno. A failure of the whole is retried. */
	int (*register_events)(struct link *link, struct channel_address address,
			       const struct lttng_ust_schema_event *const *schemas, size_t count,
			       int64_t *ids);
	/* A cell's index, or -ENOSPC for good. Any other failure is retried. NULL without maps. */
	int64_t (*ask_key)(struct link *link, struct channel_address map, size_t capacity,
			   const char *key);
	/* Emits the events of one state dump. */
	void (*dump_state)(void);
	/* The daemon takes no struct: payloads are written as flat_schema_create() declares. */
	bool flatten;
};

/*
 * With a predecessor (a child's inherited owner), the new owner records nothing until
 * owner_take_over() swaps the two in one step and destroys the predecessor.
 */
int owner_create(const struct owner_ops *ops, struct link *link, struct owner *predecessor,
		 struct owner **owner) MUST_CHECK;
void owner_take_over(struct owner *owner);

/* Like every destroy below, it waits for the threads that use the object. See objects.h. */
void owner_destroy(struct owner *owner);

/*
 * Registers the channels and events that active sessions need, publishes the result, and writes
 * the state dumps that are due. Cheap when nothing changed.
 */
int owner_sync(struct owner *owner);

/* Makes the next owner_sync() ask for every event's ID again. */
void owner_forget_ids(struct owner *owner);

/* Waits up to two seconds for threads that record under what an earlier owner_sync() replaced. */
void owner_wait_quiescent(struct owner *owner);

int session_create(struct owner *owner, struct session **session) MUST_CHECK;
void session_destroy(struct session *session);

/* -EBUSY if it already is. Each start makes a state dump due. */
int session_set_active(struct session *session, bool active);
void session_request_statedump(struct session *session);

/* Takes the writer on success; the caller may go on mapping its rings. Starts enabled. */
int channel_create(struct session *session, struct channel_address address,
		   struct ring_writer *writer, struct channel **channel) MUST_CHECK;
void channel_destroy(struct channel *channel);
void channel_set_enabled(struct channel *channel, bool enabled);

/* Takes the context on success. -EEXIST for a repeat, -EPERM once the channel is registered. */
int channel_add_context(struct channel *channel, struct context *context) MUST_CHECK;

/* A map counts events, each in the cell of a key. It needs the cells of every CPU to start. */
int map_create(struct session *session, struct channel_address address, struct wire_map settings,
	       struct map **map) MUST_CHECK;
int map_add_cells(struct map *map, uint32_t cpu, int fd) MUST_CHECK;
void map_destroy(struct map *map);

struct rule_match {
	const char *pattern;
	bool has_command_syntax; /* as -e and -x have, for its exclusions too */
	enum wire_levels levels;
	int loglevel; /* -1 matches all */
};

/* Rules start disabled. */
int rule_create(struct channel *channel, const struct rule_match *match,
		struct rule **rule) MUST_CHECK;

/* A rule that counts. It copies the tokens of its key, which are as on the wire. */
int rule_create_counting(struct map *map, const struct rule_match *match, struct wire_cursor key,
			 struct rule **rule) MUST_CHECK;

/* A rule that calls notifier_send(). The sink must outlive it. */
int rule_create_notifier(struct owner *owner, const struct rule_match *match,
			 struct notifier_sink *sink, uint64_t token, uint64_t error_idx,
			 struct rule **rule) MUST_CHECK;
void rule_destroy(struct rule *rule);
void rule_set_enabled(struct rule *rule, bool enabled);

/* These copy their argument. */
int rule_add_exclusion(struct rule *rule, const char *pattern) MUST_CHECK;
int rule_add_filter(struct rule *rule, const struct bytecode *code) MUST_CHECK;
int rule_add_capture(struct rule *rule, const struct bytecode *code) MUST_CHECK;

#endif
