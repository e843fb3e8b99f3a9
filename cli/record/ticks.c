#include "cli/record/ticks.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* A pair this near the last stretch only extends it, so a steady clock takes no memory. */
#define TOLERANCE_NS 150
#define MAX_RATE_CHANGE_PPM 500
/* The first rate is measured over this long, and each later one over no less than the second. */
#define FIRST_BASELINE_NS 20000
#define BASELINE_NS 2000000
/* 8 MiB. With a correction a second, that is a day and a half. */
#define MAX_STRETCHES (1 << 18)

struct tick_map {
	tick_pair_reader *read_pair;
	pthread_mutex_t lock;
	struct tick_pair newest; /* the map covers every tick up to it */
	struct tick_pair anchor; /* where the next measurement of the rate starts */
	uint64_t baseline_ns;    /* how long the last one took */
	bool has_restarted;
	size_t count;
	struct tick_stretch stretches[]; /* the last one is still growing */
};

static uint64_t slope_between(struct tick_pair from, struct tick_pair to)
{
	unsigned __int128 slope;

	if (to.ns <= from.ns || to.ticks <= from.ticks)
		return 0;
	slope = ((unsigned __int128)(to.ns - from.ns) << 32) / (to.ticks - from.ticks);
	return slope < UINT64_MAX ? slope : UINT64_MAX;
}

static uint64_t distance(uint64_t a, uint64_t b)
{
	return a > b ? a - b : b - a;
}

/* Puts one doubtful stretch in the place of the older half. */
static void forget_oldest(struct tick_map *map)
{
	struct tick_stretch *first = map->stretches, *kept = first + map->count / 2;

	first->slope = slope_between(first->start, kept->start);
	first->is_doubtful = true;
	map->count -= kept - first - 1;
	memmove(first + 1, kept, (map->count - 1) * sizeof(*first));
}

/* It starts where the one before has got to. */
static struct tick_stretch *add_stretch(struct tick_map *map, uint64_t ticks)
{
	struct tick_stretch *stretch;

	if (map->count == MAX_STRETCHES)
		forget_oldest(map);
	stretch = &map->stretches[map->count++];
	*stretch = (struct tick_stretch){.start = {ticks, tick_stretch_ns(stretch - 1, ticks)}};
	return stretch;
}

/*
 * A change of rate somewhere between two pairs puts a straight line through them off by no more
 * than the miss at the second, and by no more than a quarter of the change times the interval.
 */
static bool is_doubtful(const struct tick_map *map, uint64_t miss_ns, uint64_t interval_ns)
{
	const uint64_t noise_ns = TOLERANCE_NS * (2 + 2 * interval_ns / map->baseline_ns);
	const uint64_t drift_ns = interval_ns / (1000000 / MAX_RATE_CHANGE_PPM);

	if (miss_ns <= TICKS_ACCURACY_NS - 2 * TOLERANCE_NS)
		return false;
	if (drift_ns / 4 <= TICKS_ACCURACY_NS - 2 * TOLERANCE_NS)
		return miss_ns > drift_ns + noise_ns;
	return miss_ns > noise_ns;
}

/* Returns the slope to go on with. A jump says nothing about the rate. */
static uint64_t measure_rate(struct tick_map *map, struct tick_pair pair, uint64_t slope,
			     bool jumped)
{
	if (!jumped && pair.ns - map->anchor.ns < BASELINE_NS)
		return slope;
	if (!jumped) {
		slope = slope_between(map->anchor, pair);
		map->baseline_ns = pair.ns - map->anchor.ns;
	}
	map->anchor = pair;
	return slope;
}

/* Adds a stretch that leads to `pair`, and another that goes on from it. */
static void correct(struct tick_map *map, struct tick_pair pair, uint64_t miss_ns)
{
	const uint64_t slope = map->stretches[map->count - 1].slope;
	const uint64_t interval_ns = pair.ns > map->newest.ns ? pair.ns - map->newest.ns : 0;
	struct tick_stretch *stretch = add_stretch(map, map->newest.ticks);

	stretch->slope = slope_between(stretch->start, pair);
	stretch->is_doubtful = is_doubtful(map, miss_ns, interval_ns);
	stretch = add_stretch(map, pair.ticks);
	/* The slope was rounded down, which adds up over an hour. */
	stretch[-1].is_doubtful |= distance(stretch->start.ns, pair.ns) > TICKS_ACCURACY_NS / 2;
	if (stretch->start.ns < pair.ns)
		stretch->start.ns = pair.ns;
	stretch->slope =
		measure_rate(map, pair, slope, miss_ns > TICKS_ACCURACY_NS + interval_ns / 4);
}

static void sample_locked(struct tick_map *map)
{
	const struct tick_pair pair = map->read_pair();
	uint64_t miss_ns;

	if (pair.ticks <= map->newest.ticks) {
		/* The counters of two CPUs may differ by a hair. */
		map->has_restarted |= pair.ns > map->newest.ns + TICKS_ACCURACY_NS;
		return;
	}
	miss_ns = distance(tick_stretch_ns(&map->stretches[map->count - 1], pair.ticks), pair.ns);
	if (miss_ns > TOLERANCE_NS)
		correct(map, pair, miss_ns);
	map->newest = pair;
}

struct tick_map *tick_map_create(tick_pair_reader *read_pair)
{
	/* Pages that are never used cost nothing. */
	struct tick_map *map = calloc(1, sizeof(*map) + MAX_STRETCHES * sizeof(*map->stretches));
	const struct tick_pair first = read_pair();

	if (!map)
		return NULL;
	map->read_pair = read_pair;
	pthread_mutex_init(&map->lock, NULL);
	do
		map->newest = read_pair();
	while (map->newest.ns - first.ns < FIRST_BASELINE_NS);
	map->stretches[map->count++] =
		(struct tick_stretch){.start = first, .slope = slope_between(first, map->newest)};
	map->anchor = first;
	map->baseline_ns = map->newest.ns - first.ns;
	return map;
}

void tick_map_destroy(struct tick_map *map)
{
	if (!map)
		return;
	pthread_mutex_destroy(&map->lock);
	free(map);
}

void tick_map_sample(struct tick_map *map)
{
	pthread_mutex_lock(&map->lock);
	sample_locked(map);
	pthread_mutex_unlock(&map->lock);
}

unsigned int tick_map_gap_shift(struct tick_map *map)
{
	unsigned int shift = 0;
	uint64_t slope;

	pthread_mutex_lock(&map->lock);
	slope = map->stretches[map->count - 1].slope;
	pthread_mutex_unlock(&map->lock);
	/* The kernel lets the clock's rate be changed by a tenth. */
	for (slope += slope / 8; slope >> 32; slope /= 2)
		shift++;
	return shift;
}

bool tick_map_has_restarted(struct tick_map *map)
{
	bool has_restarted;

	pthread_mutex_lock(&map->lock);
	has_restarted = map->has_restarted;
	pthread_mutex_unlock(&map->lock);
	return has_restarted;
}

/* The last stretch that starts at or before `ticks`, which the map covers. */
static size_t find_stretch(const struct tick_map *map, uint64_t ticks)
{
	size_t low = 0, high = map->count;

	while (high - low > 1) {
		size_t middle = (low + high) / 2;

		if (map->stretches[middle].start.ticks <= ticks)
			low = middle;
		else
			high = middle;
	}
	return low;
}

/* A tick outside the map gets a flat stretch of its own, at the nearer end. */
static void seek_locked(struct tick_cursor *cursor, uint64_t ticks)
{
	const struct tick_map *map = cursor->map;
	const uint64_t first = map->stretches[0].start.ticks, last = map->newest.ticks;
	const uint64_t inside = ticks < first ? first : ticks > last ? last : ticks;
	const size_t idx = find_stretch(map, inside);
	const struct tick_stretch *stretch = &map->stretches[idx];

	cursor->stretch = *stretch;
	cursor->tick_count =
		(idx + 1 < map->count ? stretch[1].start.ticks : last + 1) - stretch->start.ticks;
	if (inside == ticks)
		return;
	cursor->stretch = (struct tick_stretch){
		.start = {ticks, tick_stretch_ns(stretch, inside)},
		.is_doubtful = ((unsigned __int128)distance(ticks, inside) * stretch->slope >> 32) >
			       TICKS_ACCURACY_NS / 2};
	cursor->tick_count = 1;
}

struct tick_cursor tick_map_seek(struct tick_map *map, uint64_t ticks)
{
	struct tick_cursor cursor = {.map = map};

	pthread_mutex_lock(&map->lock);
	if (ticks > map->newest.ticks)
		sample_locked(map);
	seek_locked(&cursor, ticks);
	pthread_mutex_unlock(&map->lock);
	return cursor;
}
