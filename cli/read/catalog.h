/* The event types that a trace declares. */
#ifndef CLI_READ_CATALOG_H
#define CLI_READ_CATALOG_H

#include <lttng/ust-ctl-marker.h>

#include "cli/read/shape.h"
#include "common/table.h"

/* What the events of one channel of one trace share. */
struct channel_type {
	struct table_node node;
	const bt_stream_class *class;
	struct shape context;
	/* Members of the context, or -1. */
	int pid_idx;
	int tid_idx;
	int procname_idx;
	/* From the trace's environment. */
	int64_t pid;   /* or -1 */
	char *program; /* or NULL */
};

struct event_type {
	struct table_node node;
	const bt_event_class *class;
	const struct channel_type *channel;
	size_t idx; /* in the catalog */
	uint64_t id;
	const char *name;
	struct shape payload;
	struct lttng_ust_ctl_marker_format
		*format;    /* NULL unless it is valid and fits the payload */
	bool is_reserved;   /* it only holds one of the static IDs */
	bool names_process; /* the state dump's `procname` */
};

/* Starts as zeros. */
struct catalog {
	struct event_type **types;
	size_t count;
	struct table by_class;
	struct table channels;
};

/* Adds the types of all the trace's channels, unless they are there. */
void catalog_add_trace(struct catalog *catalog, const bt_trace *trace);
const struct event_type *catalog_find(const struct catalog *catalog, const bt_event_class *class);
void catalog_fini(struct catalog *catalog);

#endif
