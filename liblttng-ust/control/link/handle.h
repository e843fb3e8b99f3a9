/* The objects that a daemon refers to by number. */
#ifndef LIBLTTNG_UST_CONTROL_LINK_HANDLE_H
#define LIBLTTNG_UST_CONTROL_LINK_HANDLE_H

#include "liblttng-ust/control/link/link.h"
#include "liblttng-ust/control/link/listing.h"

/* Bits, so that a command can name the kinds that it serves. */
enum handle_kind {
	HANDLE_SESSION = 1,
	HANDLE_CHANNEL = 2,
	HANDLE_RULE = 4,
	HANDLE_GROUP = 8,
	HANDLE_LIST = 16,
	HANDLE_MAP = 32,
};

struct handle {
	struct table_node node;
	int32_t number;
	enum handle_kind kind;
	struct handle *parent, *first_child, *sibling;
	union {
		struct session *session;
		struct {
			struct channel *channel;
			struct ring_writer *writer;
		};
		struct map *map;
		struct rule *rule;
		struct notifier_sink *sink;
		struct listing listing;
	};
};

struct handle *handle_find(const struct link *link, int32_t number);

/* Adds a handle that holds nothing yet. -EEXIST if the number is taken. */
int handle_add(struct link *link, int32_t number, enum handle_kind kind, struct handle *parent,
	       struct handle **handle) MUST_CHECK;

/* Removes a handle and those below it, leaving their objects. */
void handle_remove(struct link *link, struct handle *handle);

/* Destroys the objects too. */
void handle_release(struct link *link, struct handle *handle);

/* Removes them all. */
void handles_forget(struct link *link);

#endif
