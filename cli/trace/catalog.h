/* The event types that a source has declared so far. */
#ifndef CLI_TRACE_CATALOG_H
#define CLI_TRACE_CATALOG_H

#include <lttng/ust-ctl-marker.h>

#include "cli/base/map.h"
#include "cli/base/words.h"
#include "cli/trace/extent.h"
#include "cli/trace/names.h"
#include "cli/trace/shape.h"
#include "common/base/monotonic.h"

#define ID_UNKNOWN (-1)

/* What the events of one channel of one trace share. */
struct channel_type {
	struct shape context;
	char *folder;               /* NULL for packets that are in no file */
	struct words other_folders; /* of the same trace, such as rotated chunks */
	uint64_t id;
	unsigned char uuid[16]; /* of the trace, or zeros */
	struct {
		uint64_t hertz; /* 0 if there is no clock */
		int64_t offset_ns;
	} clock;
	bool starts_midway; /* its programs had events before the first that it has */
	/* From the trace's environment. */
	bool is_recorded; /* by `lttng-ust record` */
	char *host;       /* or NULL */
	int64_t pid;      /* or ID_UNKNOWN */
	char *program;    /* or NULL */
	/* Members of the context, or -1. The catalog finds them. */
	int pid_idx;
	int tid_idx;
	int procname_idx;
	int pid_ns_idx;
	/* The catalog works these out too. */
	size_t realm_idx; /* channels with the same one may have the same processes */
	struct extent extent;
	struct names *names; /* NULL unless the recorder wrote the trace */
};

/* What an event of `record --sched` does to its thread. */
enum switching {
	SWITCHES_NOT,
	SWITCHES_ON,
	SWITCHES_OFF, /* its first field says whether it was preempted */
};

struct event_type {
	const struct channel_type *channel;
	uint64_t id;
	const char *name;
	int loglevel;
	struct shape payload;
	struct shape
		own_context; /* the channel's members and then the event's own, if it has any */
	/* The catalog works these out. */
	const struct shape *context; /* that or the channel's */
	uint64_t pid_ns;             /* of the programs that use it, if not their recorder's */
	size_t idx;
	struct lttng_ust_ctl_marker_format *format; /* NULL unless it is valid and fits */
	bool is_reserved;                           /* it only holds one of the static IDs */
	bool names_process;                         /* the state dump's `procname` */
	bool maps_object;                           /* it tells of a loaded file */
	bool is_counter;
	enum switching switching;
};

/* Starts as zeros. A type keeps its address and its place. */
struct catalog {
	struct event_type **types;
	size_t count;
	struct channel_type **channels;
	size_t channel_count;
	struct map realms;
	bool has_several_hosts;
	bool may_grow;    /* while the events are being read */
	bool is_followed; /* sources wait for more, and so no stream stops short */
};

/* For a channel that has a clock. */
static inline int64_t channel_time_ns(const struct channel_type *channel, uint64_t cycles)
{
	const unsigned __int128 ns = (unsigned __int128)cycles * NS_PER_S / channel->clock.hertz;

	return (int64_t)((uint64_t)ns + channel->clock.offset_ns);
}

/* These keep a copy, which takes over the shape and the texts that are not const. */
const struct channel_type *catalog_add_channel(struct catalog *catalog, struct channel_type model);
const struct event_type *catalog_add_type(struct catalog *catalog, struct event_type model,
					  const char *model_uri);

/* Whether a name that the catalog lacks is known to be a mistake. */
static inline bool catalog_is_complete(const struct catalog *catalog)
{
	return catalog->count && !catalog->may_grow;
}

/* For traces that have been finished since they were opened. */
void catalog_reread_state(struct catalog *catalog);

/* Whether a channel's extent says that events may be missing. */
bool catalog_lacks_events(const struct catalog *catalog);

/* The last part of the command's first word, for free(). */
char *program_of_command(const char *command);

void catalog_fini(struct catalog *catalog);

#endif
