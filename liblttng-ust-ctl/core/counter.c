#include "liblttng-ust-ctl/core/counter.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/ring/ring.h"
#include "common/trigger/counter.h"

#define MAX_CELLS (UINT64_C(1) << 24)
#define GLOBAL_CPU (-1)

struct part {
	int fd; /* -1 for a part that was not asked for */
	struct counter_part map;
};

struct daemon_counter {
	struct counter_settings settings;
	struct part parts[]; /* the global one, then one for each CPU */
};

/* 0 if that is out of bounds. */
static uint64_t cell_count(const struct counter_settings *settings)
{
	uint64_t cells = settings->dimension_count > 0;

	for (size_t i = 0; i < settings->dimension_count; i++) {
		if (__builtin_mul_overflow(cells, settings->sizes[i], &cells))
			return 0;
	}
	return cells <= MAX_CELLS ? cells : 0;
}

static int create_part(struct part *part, uint64_t cells)
{
	int error;

	part->fd = sealed_file_create("lttng-ust-counter");
	if (part->fd < 0)
		return part->fd;
	error = sealed_file_resize(part->fd, cells * sizeof(*part->map.cells));
	return error ? error : counter_map(&part->map, part->fd);
}

static bool create_parts(daemon_counter *counter, bool has_global, uint64_t cells)
{
	for (uint32_t i = 0; i <= counter->settings.cpu_count; i++)
		counter->parts[i].fd = -1;
	for (uint32_t i = !has_global; cells && i <= counter->settings.cpu_count; i++) {
		if (create_part(&counter->parts[i], cells))
			return false;
	}
	return cells;
}

daemon_counter *daemon_counter_create(const struct counter_settings *settings)
{
	daemon_counter *counter;

	if (settings->cpu_count > RING_MAX_COUNT || !(settings->cpu_count || settings->has_global))
		return NULL;
	counter = calloc(1, sizeof(*counter) + (settings->cpu_count + 1) * sizeof(struct part));
	if (!counter)
		return NULL;
	counter->settings = *settings;
	if (create_parts(counter, settings->has_global, cell_count(settings)))
		return counter;
	daemon_counter_destroy(counter);
	return NULL;
}

void daemon_counter_destroy(daemon_counter *counter)
{
	for (uint32_t i = 0; counter && i <= counter->settings.cpu_count; i++) {
		counter_unmap(&counter->parts[i].map);
		if (counter->parts[i].fd >= 0)
			close(counter->parts[i].fd);
	}
	free(counter);
}

const struct counter_settings *daemon_counter_settings(const daemon_counter *counter)
{
	return &counter->settings;
}

int daemon_counter_fd(const daemon_counter *counter, int cpu)
{
	return cpu >= GLOBAL_CPU && cpu < (int)counter->settings.cpu_count
		       ? counter->parts[cpu + 1].fd
		       : -1;
}

/* Returns the cell's index, or a negative errno. */
static ssize_t locate(const daemon_counter *counter, const size_t *indexes)
{
	size_t idx = 0;

	if (!counter || !indexes)
		return -EINVAL;
	for (size_t i = 0; i < counter->settings.dimension_count; i++) {
		if (indexes[i] >= counter->settings.sizes[i])
			return -EOVERFLOW;
		idx = idx * counter->settings.sizes[i] + indexes[i];
	}
	return (ssize_t)idx;
}

static int64_t fit(const struct counter_settings *settings, uint64_t total)
{
	const uint64_t sign = settings->largest + 1;

	if (total > settings->largest && settings->saturates)
		return (int64_t)settings->largest;
	return (int64_t)((total & settings->largest) - (settings->wraps_signed ? total & sign : 0));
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
	*overflow = total > counter->settings.largest;
	*underflow = false;
	*value = fit(&counter->settings, total);
	return 0;
}

int daemon_counter_read(daemon_counter *counter, const size_t *indexes, int cpu, int64_t *value,
			bool *overflow, bool *underflow)
{
	if (!counter || daemon_counter_fd(counter, cpu) < 0)
		return -EINVAL;
	return sum(counter, indexes, cpu, cpu, value, overflow, underflow);
}

int daemon_counter_sum(daemon_counter *counter, const size_t *indexes, int64_t *value,
		       bool *overflow, bool *underflow)
{
	if (!counter)
		return -EINVAL;
	return sum(counter, indexes, GLOBAL_CPU, (int)counter->settings.cpu_count - 1, value,
		   overflow, underflow);
}

int daemon_counter_clear(daemon_counter *counter, const size_t *indexes)
{
	ssize_t idx = locate(counter, indexes);

	if (idx < 0)
		return (int)idx;
	for (uint32_t i = 0; i <= counter->settings.cpu_count; i++) {
		if (counter->parts[i].map.cells)
			__atomic_store_n(&counter->parts[i].map.cells[idx], 0, __ATOMIC_RELAXED);
	}
	return 0;
}
