/* Counters. */
#include <unistd.h>

#include "liblttng-ust-ctl/abi-2.13/handles.h"

int lttng_ust_ctl_get_nr_cpu_per_counter(void)
{
	return consumer_default_stream_count();
}

abi_counter *lttng_ust_ctl_create_counter(size_t dimension_count,
					  const struct lttng_ust_ctl_counter_dimension *dimensions,
					  int64_t global_sum_step, int global_fd, int cpu_fd_count,
					  const int *cpu_fds,
					  enum lttng_ust_ctl_counter_bitness bitness,
					  enum lttng_ust_ctl_counter_arithmetic arithmetic,
					  uint32_t alloc_flags, bool coalesce_hits)
{
	const bool per_cpu = alloc_flags & LTTNG_UST_CTL_COUNTER_ALLOC_PER_CPU;
	struct counter_settings settings = {
		.dimension_count = dimension_count,
		.largest = bitness == LTTNG_UST_CTL_COUNTER_BITNESS_32 ? INT32_MAX : INT64_MAX,
		.saturates = arithmetic == LTTNG_UST_CTL_COUNTER_ARITHMETIC_SATURATION,
		.has_global = alloc_flags & LTTNG_UST_CTL_COUNTER_ALLOC_GLOBAL,
		.cpu_count = per_cpu ? cpu_fd_count : 0,
	};
	daemon_counter *counter;

	/* Both tune how a stock tracer adds; neither changes a sum. */
	(void)global_sum_step, (void)coalesce_hits;
	if ((per_cpu && (!cpu_fds || cpu_fd_count < 1)) || !dimensions ||
	    dimension_count > COUNTER_MAX_DIMENSIONS ||
	    bitness > LTTNG_UST_CTL_COUNTER_BITNESS_64 ||
	    arithmetic > LTTNG_UST_CTL_COUNTER_ARITHMETIC_SATURATION)
		return NULL;
	for (size_t i = 0; i < dimension_count; i++)
		settings.sizes[i] = dimensions[i].size;
	counter = daemon_counter_create(&settings);
	/* The caller's files are ours now, but they cannot be sealed against truncation. */
	if (counter && settings.has_global && global_fd >= 0)
		close(global_fd);
	for (uint32_t i = 0; counter && i < settings.cpu_count; i++)
		close(cpu_fds[i]);
	return (abi_counter *)counter;
}

void lttng_ust_ctl_destroy_counter(abi_counter *counter)
{
	daemon_counter_destroy(counter_of(counter));
}

int lttng_ust_ctl_counter_read(abi_counter *counter, const size_t *indexes, int cpu, int64_t *value,
			       bool *overflow, bool *underflow)
{
	return daemon_counter_read(counter_of(counter), indexes, cpu, value, overflow, underflow);
}

int lttng_ust_ctl_counter_aggregate(abi_counter *counter, const size_t *indexes, int64_t *value,
				    bool *overflow, bool *underflow)
{
	return daemon_counter_sum(counter_of(counter), indexes, value, overflow, underflow);
}

int lttng_ust_ctl_counter_clear(abi_counter *counter, const size_t *indexes)
{
	return daemon_counter_clear(counter_of(counter), indexes);
}
