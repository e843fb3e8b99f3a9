/* Probes read the clock too, so HIT_PATH_CFLAGS keeps the compiler off the vector registers. */
#include "common/base/landmark.h"

#include "liblttng-ust-common/internal.h"

#define NS_PER_S UINT64_C(1000000000)
#define MAX_TRIES 16

/* Coarse clocks agree to the nanosecond, but an emulator's may be fine ones. */
#define TOLERANCE_NS 20000

static int (*own_gettime)(clockid_t, struct timespec *);
static uint64_t shift_ns; /* modulo 2^64 */
static bool is_following;

static uint64_t read_ns(int (*gettime)(clockid_t, struct timespec *), clockid_t id)
{
	struct timespec now = {0};

	gettime(id, &now);
	return (uint64_t)now.tv_sec * NS_PER_S + (uint64_t)now.tv_nsec;
}

static int shifted_gettime(clockid_t id, struct timespec *now)
{
	const uint64_t ns =
		read_ns(own_gettime, id) +
		(id == CLOCK_REALTIME_COARSE ? 0 : __atomic_load_n(&shift_ns, __ATOMIC_RELAXED));

	now->tv_sec = (time_t)(ns / NS_PER_S);
	now->tv_nsec = (long)(ns % NS_PER_S);
	return 0;
}

struct landmark lttng_ust_private_landmark_of(const struct clock_source *clock)
{
	for (int i = 0; i < MAX_TRIES && clock->kind == CLOCK_KIND_MONOTONIC; i++) {
		const uint64_t before = read_ns(clock->gettime, CLOCK_MONOTONIC_COARSE);
		const uint64_t wall_ns = read_ns(clock->gettime, CLOCK_REALTIME_COARSE);

		if (read_ns(clock->gettime, CLOCK_MONOTONIC_COARSE) - before < TOLERANCE_NS / 2)
			return (struct landmark){before, wall_ns};
	}
	return (struct landmark){0};
}

struct landmark lttng_ust_private_landmark_before_move(void)
{
	return __atomic_load_n(&is_following, __ATOMIC_RELAXED)
		       ? lttng_ust_private_landmark_of(clock_monotonic())
		       : (struct landmark){0};
}

/*
 * The two clocks also disagree on the time that has passed if the wall clock was set, or the
 * machine slept. The one that shows less, and did not go back, is believed. A wrong guess then
 * costs no more than that time.
 */
void lttng_ust_private_landmark_follow(struct landmark earlier)
{
	struct clock_source *clock;
	uint64_t by_monotonic, by_wall;
	struct landmark now;

	if (!earlier.wall_ns)
		return;
	__atomic_store_n(&is_following, true, __ATOMIC_RELAXED);
	clock = clock_monotonic();
	now = lttng_ust_private_landmark_of(clock);
	by_monotonic = now.monotonic_ns - earlier.monotonic_ns;
	by_wall = now.wall_ns - earlier.wall_ns;
	if (!now.wall_ns || by_monotonic <= by_wall || by_monotonic - by_wall < TOLERANCE_NS ||
	    by_wall - by_monotonic < TOLERANCE_NS)
		return;
	__atomic_fetch_add(&shift_ns, by_wall - by_monotonic, __ATOMIC_RELAXED);
	if (clock->gettime == shifted_gettime)
		return;
	own_gettime = clock->gettime;
	__atomic_store_n(&clock->gettime, shifted_gettime, __ATOMIC_RELEASE);
}
