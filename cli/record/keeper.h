/* The packets that wait for the triggers' verdict. It passes on the events inside the windows. */
#ifndef CLI_RECORD_KEEPER_H
#define CLI_RECORD_KEEPER_H

#include "cli/analysis/coverage.h"
#include "cli/record/queue.h"

/* How much may wait in a temporary file, for the end of a long span. */
#define KEEPER_SPILL_LIMIT (UINT64_C(2) << 30)

/* Times are in nanoseconds since the Epoch. It belongs to the queue's reading thread. */
struct keeper {
	struct queue *queue;
	struct sink *sink;
	int folder_fd;           /* for the temporary file, or -1 for none */
	struct stretch *windows; /* apart from each other, in order of time */
	size_t window_count;
	size_t first_idx;    /* those before it are done with */
	int64_t decided_ns;  /* no window will be added at or before this time */
	int64_t told_ns;     /* up to which the sink has been told of the windows */
	uint64_t *unwritten; /* by CPU */
	struct text kept;    /* the events of a packet that is being cut */
	struct text loaded;  /* those of one that was spilled */
	int spill_fd;
	uint64_t spill_size;
	struct parcel *last_spilled;
	/* Events. */
	uint64_t left_out;
	uint64_t unwritten_count;
};

void keeper_init(struct keeper *keeper, struct queue *queue, struct sink *sink, int folder_fd);

/* Keeps a stretch of time. Returns from when on it is kept, since its start may be gone. */
int64_t keeper_add_window(struct keeper *keeper, struct stretch window);

/* Whether a window waits behind a time that is not decided yet. */
bool keeper_has_waiting_window(const struct keeper *keeper);

/* No further window will begin at or before `decided_ns`, and the reader is at `now_ns`. */
void keeper_settle(struct keeper *keeper, int64_t decided_ns, int64_t now_ns);

/* The end of the oldest packet that is in memory. False if it is still being read. */
bool keeper_oldest_in_memory(const struct keeper *keeper, int64_t *end_ns);

/* Moves that packet to the temporary file. False if it has no room. */
bool keeper_spill(struct keeper *keeper);

/* After the last event. */
void keeper_finish(struct keeper *keeper, int64_t now_ns);

#endif
