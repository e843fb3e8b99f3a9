/*
 * Turning the counter's ticks into CLOCK_MONOTONIC nanoseconds.
 *
 * The map is a chain of straight stretches through pairs of readings of both. A tick is converted
 * only once a later pair has been taken, and its result never changes. So one map serves all CPUs,
 * and a thread that moves between them cannot run backwards. Any thread may call these.
 */
#ifndef CLI_RECORD_TICKS_H
#define CLI_RECORD_TICKS_H

#include <stdbool.h>
#include <stdint.h>

#include "common/base/compiler.h"

/* A result is this near the truth, unless it is called doubtful. */
#define TICKS_ACCURACY_NS 2000

/* That needs a pair this often, where the clock's rate changes by up to 500 ppm. */
#define TICKS_PERIOD_NS 8000000

struct tick_pair {
	uint64_t ticks;
	uint64_t ns;
};

typedef struct tick_pair tick_pair_reader(void);

struct tick_stretch {
	struct tick_pair start;
	uint64_t slope; /* nanoseconds for each tick, times 2^32 */
	bool is_doubtful;
};

/* A reader's place in a map. Set `map`, and leave the rest 0. */
struct tick_cursor {
	struct tick_map *map;
	struct tick_stretch stretch;
	uint64_t tick_count; /* how many the stretch is known to cover */
};

/* Takes some microseconds, to learn the counter's rate roughly. NULL if out of memory. */
struct tick_map *tick_map_create(tick_pair_reader *read_pair);
void tick_map_destroy(struct tick_map *map);

/* Takes a pair. Call it every TICKS_PERIOD_NS. */
void tick_map_sample(struct tick_map *map);

/* The least N for which 2^(B - N) ticks are safely less than 2^B nanoseconds. */
unsigned int tick_map_gap_shift(struct tick_map *map);

/* Whether the counter ever went back. Rings then hold their time until it has caught up. */
bool tick_map_has_restarted(struct tick_map *map);

/* A cursor at the stretch of `ticks`. Those still to come count as now. */
struct tick_cursor tick_map_seek(struct tick_map *map, uint64_t ticks);

static inline uint64_t tick_stretch_ns(const struct tick_stretch *stretch, uint64_t ticks)
{
	return stretch->start.ns +
	       (uint64_t)((unsigned __int128)(ticks - stretch->start.ticks) * stretch->slope >> 32);
}

/* Afterwards the cursor's stretch says whether the result is doubtful. */
static inline uint64_t tick_cursor_ns(struct tick_cursor *cursor, uint64_t ticks)
{
	if (unlikely(ticks - cursor->stretch.start.ticks >= cursor->tick_count))
		*cursor = tick_map_seek(cursor->map, ticks);
	return tick_stretch_ns(&cursor->stretch, ticks);
}

#endif
