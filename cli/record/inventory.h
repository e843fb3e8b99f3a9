/* The events that traced processes have declared: their IDs, metadata and layouts. */
#ifndef CLI_RECORD_INVENTORY_H
#define CLI_RECORD_INVENTORY_H

#include <pthread.h>

#include <lttng/ust-ctl-marker.h>

#include "cli/base/map.h"
#include "cli/record/clock.h"
#include "cli/record/options.h"
#include "cli/record/packet.h"
#include "cli/record/sink.h"

/* What an ID stands for. Each PID namespace gets its own, by which readers tell them apart. */
struct declaration {
	const struct lttng_ust_schema_event *schema;
	uint32_t pid_ns;
};

/* The calls lock it. Once no process is being served, its members may be read directly. */
struct inventory {
	pthread_mutex_t lock;
	const struct options *options;
	struct sink *sink;
	struct lttng_ust_ctl_marker_table *table;
	struct lttng_ust_ctl_metadata *metadata;
	struct layout_table *layouts;
	uint32_t next_id;                 /* IDs below it are declared */
	uint32_t next_saved_id;           /* those below it are in the sink */
	struct declaration *declarations; /* by ID, from the first that is given out */
	size_t declaration_count;
	struct map
		twins; /* IDs, by that of the same event in an earlier namespace, and their own */
	bool is_full;
	struct words unmatched; /* patterns of -e and -x that no name has matched */
	struct words names;     /* of events, recorded or not, told while some were unmatched */
	void *name_tree;        /* the same, for tsearch() */
};

/* Writes the start of the metadata. Prints the cause on failure. */
bool inventory_init(struct inventory *inventory, const struct options *options, struct sink *sink,
		    const struct trace_clock *clock);

/* Gives each event an ID, whose metadata is then in the sink, or a negative errno. */
void inventory_declare(struct inventory *inventory,
		       const struct lttng_ust_schema_event *const *events, size_t count,
		       uint32_t pid_ns, int64_t *ids);

/* Takes note of names, if any. Returns whether more are of use. */
bool inventory_learn_names(struct inventory *inventory, const char *const *names, size_t count);

#endif
