/* Where records come from: some streams, each in time order, and the types of their events. */
#ifndef CLI_TRACE_SOURCE_H
#define CLI_TRACE_SOURCE_H

#include "cli/trace/thread.h"

/* The "CPU" of a stream with no events, whose packets cover the times that triggers have kept. */
#define WINDOWS_CPU 65535

/* An event, or a loss. It is valid until the next one is read. */
struct record {
	int64_t time_ns;               /* since the Epoch */
	int64_t cpu;                   /* or ID_UNKNOWN */
	uint64_t ordinal;              /* the same in every reading of the trace */
	const struct event_type *type; /* NULL for a loss */
	struct value payload;
	struct value context;
	struct thread *thread; /* the reader fills in this and the ordinal */
	struct loss {
		const struct channel_type *channel;
		uint64_t count; /* 0 if the trace does not say */
		bool of_packets;
		bool is_chosen; /* it lies between the windows of triggers */
		int64_t end_ns;
	} loss;
};

enum source_step {
	SOURCE_RECORD,
	SOURCE_NEW_TYPE, /* the catalog has grown; no record comes with this */
	SOURCE_AGAIN,    /* nothing yet, and nothing will come from before the record's time */
	SOURCE_END,
};

struct source;
struct cursor;
struct decoder;

struct source_ops {
	/* Updates the stream's own record, whose values last until the next call for it. */
	enum source_step (*next)(struct source *source, size_t stream_idx, struct record *record);
	/* Says which streams ended early, and why. False if any did. */
	bool (*report_damage)(const struct source *source);
	void (*close)(struct source *source);
	/*
	 * May be NULL. Starts all streams again. Before that time they may leave out events that
	 * make no difference to the open spans and to the names of threads.
	 */
	void (*seek)(struct source *source, int64_t time_ns);
	/*
	 * For a source with a `decoder`. The reader may take the events that follow one of `next`
	 * in its packet from this. It is valid until the number of streams changes.
	 */
	struct cursor *(*cursor)(struct source *source, size_t stream_idx);
};

/* A source of any kind starts with this. */
struct source {
	const struct source_ops *ops;
	struct catalog *catalog;       /* the reader's, which all its sources add to */
	const struct decoder *decoder; /* or NULL */
	size_t stream_count;           /* may grow in a call that gives no record */
};

#endif
