/* One thread's perf counter. Every call is async-signal-safe, and may change errno. */
#ifndef LIBLTTNG_UST_CONTEXT_PERF_COUNTER_H
#define LIBLTTNG_UST_CONTEXT_PERF_COUNTER_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>

/* All zeros is a closed counter, which reads as 0. */
struct perf_counter {
	/* Where the processor lets us read the counter: the mapping alone keeps it alive. */
	const volatile struct perf_event_mmap_page *page;
	/* Elsewhere a descriptor, and the kernel's ID, to notice when the program has closed it. */
	bool has_fd;
	int fd;
	uint64_t id;
};

/* Counts for the calling thread. Returns 0 or the kernel's refusal. */
int perf_counter_open(struct perf_counter *counter, uint32_t type, uint64_t config);

/* False if the program has closed the descriptor. */
bool perf_counter_read(const struct perf_counter *counter, uint64_t *count);

/* The child of a fork() inherits the descriptor but not the page, so it passes false. */
void perf_counter_close(struct perf_counter *counter, bool is_mapped);

#endif
