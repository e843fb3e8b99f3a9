/* Telling the user which buffers would have let mlockall() succeed. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common/base/log.h"
#include "common/base/sandbox.h"
#include "common/ring/ring.h"
#include "liblttng-ust/own/work.h"
#include "liblttng-ust/process/interpose.h"

#define KIB 1024
#define SUBBUF_COUNT 4
/* A ring's control words and guard pages, with that many sub-buffers. */
#define RING_OVERHEAD (12 * KIB)

/* The whole address space, which is what the kernel holds against the limit. 0 if unknown. */
static uint64_t mapped_size(void)
{
	FILE *file = fopen("/proc/self/statm", "re");
	char page_count[32] = "";

	if (file) {
		(void)!fgets(page_count, sizeof(page_count), file);
		fclose(file);
	}
	return strtoull(page_count, NULL, 10) * (uint64_t)getpagesize();
}

/* Half of `room` stays free, since the program will want to grow. 0 if nothing fits. */
static uint64_t fitting_subbuf_size(uint64_t room, struct ring_usage rings)
{
	const uint64_t area_count = rings.lane_count * SUBBUF_COUNT;
	uint64_t fitting = 0;

	for (uint64_t size = 1 << RING_MIN_SUBBUF_SHIFT;
	     size * area_count + rings.ring_count * RING_OVERHEAD <= room / 2; size *= 2)
		fitting = size;
	return fitting;
}

static void advise(struct ring_usage rings, uint64_t total, uint64_t limit)
{
	const uint64_t rest = total - rings.size;
	const uint64_t subbuf_size = rest < limit ? fitting_subbuf_size(limit - rest, rings) : 0;
	char sizes[64] = "", text[LOG_MAX_LENGTH];

	if (subbuf_size)
		snprintf(sizes, sizeof(sizes),
			 "use --subbuf-size %" PRIu64 "k --num-subbuf %d, or ", subbuf_size / KIB,
			 SUBBUF_COUNT);
	snprintf(text, sizeof(text),
		 "mlockall() failed in %s: it may lock %" PRIu64
		 " KiB, and the buffers take %" PRIu64 " of its %" PRIu64
		 "; %sraise its `ulimit -l`",
		 program_invocation_short_name, limit / KIB, rings.size / KIB, total / KIB, sizes);
	lttng_ust_log_debug("%s", text);
	lttng_ust_private_log_note(LOG_ADVICE, "%s", text);
	lttng_ust_private_log_flush();
}

void lttng_ust_private_locking_failed(void)
{
	OWN_WORK;
	const struct ring_usage rings = ring_usage();
	const int saved_errno = errno;
	struct rlimit limit;
	uint64_t total;

	if (!rings.ring_count || lttng_ust_private_is_sandboxed())
		return;
	total = mapped_size();
	if (total > rings.size && !getrlimit(RLIMIT_MEMLOCK, &limit) && total > limit.rlim_cur)
		advise(rings, total, limit.rlim_cur);
	errno = saved_errno;
}
