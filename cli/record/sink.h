/* Where a recording goes: its metadata, and packets that have been checked. */
#ifndef CLI_RECORD_SINK_H
#define CLI_RECORD_SINK_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "cli/trace/source.h"

/* A packet's `cpu` is below this. */
#define SINK_STREAM_LIMIT (WINDOWS_CPU + 1)

/* Events of one CPU, from `begin` to `end`. It may have none, and still report losses. */
struct packet {
	uint32_t cpu;
	uint64_t begin;
	uint64_t end;
	const unsigned char *events;
	size_t size;
	uint64_t event_count;
	uint64_t lost_total;  /* events, on this CPU so far */
	uint64_t overwritten; /* packets, between the one before and this */
	uint64_t id_bits;     /* packet_id_bit() of each of its events */
};

/* The context switches of a CPU are a stream of their own, whose `cpu` is higher by this. */
#define SWITCH_FIRST_STREAM 10000
#define SWITCH_STREAM_LIMIT (2 * SWITCH_FIRST_STREAM)

static inline uint32_t packet_true_cpu(const struct packet *packet)
{
	return packet->cpu < SWITCH_STREAM_LIMIT ? packet->cpu % SWITCH_FIRST_STREAM : packet->cpu;
}

static inline uint64_t packet_id_bit(uint32_t id)
{
	return UINT64_C(1) << id % 64;
}

struct sink;

/* The first two return false if what they were given is lost. */
struct sink_ops {
	/* All the metadata so far. It comes before any packet that needs it. */
	bool (*declare)(struct sink *sink, const char *text, size_t size);
	/* Calls for different CPUs may run at once. */
	bool (*write)(struct sink *sink, const struct packet *packet);
	/* No more packets of this CPU will come. */
	void (*finish)(struct sink *sink, uint32_t cpu);
	/* Whole lines for cli/trace/names.h, before the packets that need them. Any thread may. */
	void (*annotate)(struct sink *sink, const char *lines, size_t size);
	/* Whether someone is waiting for the packets, which must then come promptly. */
	bool (*is_awaited)(struct sink *sink);
	/* While they do: every event from before this time has been written. */
	void (*advance)(struct sink *sink, uint64_t time);
};

/* As a `write_error`: what was written is no longer there. */
#define SINK_GONE ENOENT

/* A sink of any kind starts with this. */
struct sink {
	const struct sink_ops *ops;
	struct sink *next;       /* to which it passes packets on, or NULL */
	const char *name;        /* for messages */
	unsigned char uuid[16];  /* of the trace */
	_Atomic uint64_t size;   /* of what it has taken, in bytes */
	_Atomic int write_error; /* the first errno of a failed write */
};

/* The one whose name, size and error count. */
static inline const struct sink *sink_last(const struct sink *sink)
{
	return sink->next ? sink_last(sink->next) : sink;
}

#endif
