/* The events and losses of all the traces under a folder, in time order. */
#ifndef CLI_READ_READER_H
#define CLI_READ_READER_H

#include "cli/read/thread.h"

/* An event, or a loss. It is valid until the next one is read. */
struct record {
	int64_t time_ns;               /* since the Epoch */
	int64_t cpu;                   /* or ID_UNKNOWN */
	uint64_t ordinal;              /* the same in every reading of the trace */
	const struct event_type *type; /* NULL for a loss */
	struct value payload;
	struct value context;
	struct thread *thread;
	struct {
		uint64_t count; /* 0 if the trace does not say */
		bool of_packets;
		int64_t end_ns;
	} loss;
};

struct reader;

/* On failure it says why and returns NULL. */
struct reader *reader_open(const char *path);

/* Accepts NULL. */
void reader_close(struct reader *reader);

/* Complete from the start. */
const struct catalog *reader_catalog(const struct reader *reader);

/* Those seen so far. */
const struct threads *reader_threads(const struct reader *reader);

/* The time of the first record, from which relative times count. */
int64_t reader_origin_ns(const struct reader *reader);

/* From now on, a long read shows how far it is, if standard error is a terminal. */
void reader_show_progress(struct reader *reader);
void reader_hide_progress(struct reader *reader);

/* NULL at the end. */
const struct record *reader_next(struct reader *reader);

/* Removes the progress line, and says if the trace was empty or damaged. False for damage. */
bool reader_finish(struct reader *reader);

/* A difference that cannot overflow, whatever times a damaged trace holds. */
static inline int64_t elapsed_ns(int64_t from_ns, int64_t to_ns)
{
	return (int64_t)((uint64_t)to_ns - (uint64_t)from_ns);
}

#endif
