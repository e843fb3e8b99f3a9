/* Counters that applications add to and the session daemon reads. */
#include "liblttng-ust-ctl/consumer/consumer.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/ring/counter.h"

#define MAX_DIMENSIONS 4
#define MAX_CELLS (UINT64_C(1) << 24)
#define GLOBAL_CPU (-1)

typedef struct lttng_ust_ctl_daemon_counter daemon_counter;

struct part {
	int fd; /* -1 for a part that was not asked for */
	struct counter_part map;
};

struct lttng_ust_ctl_daemon_counter {
	size_t dimension_count;
	uint64_t sizes[MAX_DIMENSIONS];
	uint64_t largest; /* of the counter's signed type */
	bool saturates;
	uint32_t cpu_count;
	struct part parts[]; /* the global one, then one for each CPU */
};

int lttng_ust_ctl_get_nr_cpu_per_counter(void)
{
	return lttng_ust_ctl_get_nr_stream_per_channel();
}

/* Returns the number of cells, or 0 if that is out of bounds. */
static uint64_t set_dimensions(daemon_counter *counter, size_t count,
			       const struct lttng_ust_ctl_counter_dimension *dimensions)
{
	uint64_t cells = 1;

	if (!dimensions || count < 1 || count > MAX_DIMENSIONS)
		return 0;
	counter->dimension_count = count;
	for (size_t i = 0; i < count; i++) {
		counter->sizes[i] = dimensions[i].size;
		if (__builtin_mul_overflow(cells, dimensions[i].size, &cells))
			return 0;
	}
	return cells <= MAX_CELLS ? cells : 0;
}

static int create_part(struct part *part, uint64_t cells)
{
	int error;

	part->fd = ring_memfd_create("lttng-ust-counter");
	if (part->fd < 0)
		return part->fd;
	error = ring_file_resize(part->fd, cells * sizeof(*part->map.cells));
	return error ? error : counter_map(&part->map, part->fd);
}

static bool create_parts(daemon_counter *counter, bool has_global, uint64_t cells)
{
	for (uint32_t i = 0; i <= counter->cpu_count; i++)
		counter->parts[i].fd = -1;
	for (uint32_t i = !has_global; cells && i <= counter->cpu_count; i++) {
		if (create_part(&counter->parts[i], cells))
			return false;
	}
	return cells;
}

daemon_counter *lttng_ust_ctl_create_counter(
	size_t dimension_count, const struct lttng_ust_ctl_counter_dimension *dimensions,
	int64_t global_sum_step, int global_fd, int cpu_fd_count, const int *cpu_fds,
	enum lttng_ust_ctl_counter_bitness bitness,
	enum lttng_ust_ctl_counter_arithmetic arithmetic, uint32_t alloc_flags, bool coalesce_hits)
{
	bool has_global = alloc_flags & LTTNG_UST_CTL_COUNTER_ALLOC_GLOBAL;
	bool per_cpu = alloc_flags & LTTNG_UST_CTL_COUNTER_ALLOC_PER_CPU;
	uint32_t cpu_count = per_cpu ? cpu_fd_count : 0;
	daemon_counter *counter;

	/* Both tune how a stock tracer adds; neither changes a sum. */
	(void)global_sum_step, (void)coalesce_hits;
	if ((per_cpu ? !cpu_fds || cpu_count < 1 || cpu_count > RING_MAX_COUNT : !has_global) ||
	    bitness > LTTNG_UST_CTL_COUNTER_BITNESS_64 ||
	    arithmetic > LTTNG_UST_CTL_COUNTER_ARITHMETIC_SATURATION)
		return NULL;
	counter = calloc(1, sizeof(*counter) + (cpu_count + 1) * sizeof(struct part));
	if (!counter)
		return NULL;
	counter->cpu_count = cpu_count;
	counter->largest = bitness == LTTNG_UST_CTL_COUNTER_BITNESS_32 ? INT32_MAX : INT64_MAX;
	counter->saturates = arithmetic == LTTNG_UST_CTL_COUNTER_ARITHMETIC_SATURATION;
	if (!create_parts(counter, has_global,
			  set_dimensions(counter, dimension_count, dimensions))) {
		lttng_ust_ctl_destroy_counter(counter);
		return NULL;
	}
	/* The caller's files are ours now, but they cannot be sealed against truncation. */
	if (has_global && global_fd >= 0)
		close(global_fd);
	for (uint32_t i = 0; i < cpu_count; i++)
		close(cpu_fds[i]);
	return counter;
}

void lttng_ust_ctl_destroy_counter(daemon_counter *counter)
{
	for (uint32_t i = 0; counter && i <= counter->cpu_count; i++) {
		counter_unmap(&counter->parts[i].map);
		if (counter->parts[i].fd >= 0)
			close(counter->parts[i].fd);
	}
	free(counter);
}

uint32_t daemon_counter_cpu_count(const daemon_counter *counter)
{
	return counter->cpu_count;
}

int daemon_counter_fd(const daemon_counter *counter, int cpu)
{
	return cpu >= GLOBAL_CPU && cpu < (int)counter->cpu_count ? counter->parts[cpu + 1].fd : -1;
}

/* Returns the cell's index, or a negative errno. */
static ssize_t locate(const daemon_counter *counter, const size_t *indexes)
{
	size_t idx = 0;

	if (!counter || !indexes)
		return -EINVAL;
	for (size_t i = 0; i < counter->dimension_count; i++) {
		if (indexes[i] >= counter->sizes[i])
			return -EOVERFLOW;
		idx = idx * counter->sizes[i] + indexes[i];
	}
	return (ssize_t)idx;
}

static int sum(const daemon_counter *counter, const size_t *indexes, int first_cpu, int last_cpu,
	       int64_t *value, bool *overflow, bool *underflow)
{
	ssize_t idx = locate(counter, indexes);
	uint64_t total = 0;

	if (idx < 0)
		return (int)idx;
	if (!value || !overflow || !underflow)
		return -EINVAL;
	for (int cpu = first_cpu; cpu <= last_cpu; cpu++) {
		const uint64_t *cells = counter->parts[cpu + 1].map.cells;

		total += cells ? ring_load(&cells[idx]) : 0;
	}
	*overflow = total > counter->largest;
	*underflow = false;
	/* lttng-sessiond takes a negative sum for an error, so wrap to 0. */
	*value = (int64_t)(*overflow && counter->saturates ? counter->largest
							   : total & counter->largest);
	return 0;
}

int lttng_ust_ctl_counter_read(daemon_counter *counter, const size_t *indexes, int cpu,
			       int64_t *value, bool *overflow, bool *underflow)
{
	if (!counter || daemon_counter_fd(counter, cpu) < 0)
		return -EINVAL;
	return sum(counter, indexes, cpu, cpu, value, overflow, underflow);
}

int lttng_ust_ctl_counter_aggregate(daemon_counter *counter, const size_t *indexes, int64_t *value,
				    bool *overflow, bool *underflow)
{
	if (!counter)
		return -EINVAL;
	return sum(counter, indexes, GLOBAL_CPU, (int)counter->cpu_count - 1, value, overflow,
		   underflow);
}

int lttng_ust_ctl_counter_clear(daemon_counter *counter, const size_t *indexes)
{
	ssize_t idx = locate(counter, indexes);

	if (idx < 0)
		return (int)idx;
	for (uint32_t i = 0; i <= counter->cpu_count; i++) {
		if (counter->parts[i].map.cells)
			__atomic_store_n(&counter->parts[i].map.cells[idx], 0, __ATOMIC_RELAXED);
	}
	return 0;
}
