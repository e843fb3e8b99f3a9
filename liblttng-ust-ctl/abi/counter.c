/*
 * Counters. One below a session is a map; one below a notifier group counts that group's errors.
 *
 * The number of a counter's object is twice its number of CPUs, plus 1 if it coalesces hits. Once
 * it is sent to a group, the number is that group's handle.
 */
#include <errno.h>
#include <unistd.h>

#include "liblttng-ust-ctl/abi/handles.h"
#include "liblttng-ust-ctl/abi/object.h"
#include "liblttng-ust-ctl/core/peer.h"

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
		.wraps_signed = generation.has_maps,
		.coalesces = coalesce_hits,
		.has_global = alloc_flags & LTTNG_UST_CTL_COUNTER_ALLOC_GLOBAL,
		.cpu_count = per_cpu ? cpu_fd_count : 0,
	};
	daemon_counter *counter;

	/* It tunes how a stock tracer adds, and changes no sum. */
	(void)global_sum_step;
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

int lttng_ust_ctl_create_counter_data(abi_counter *counter,
				      struct lttng_ust_abi_object_data **whole)
{
	const struct counter_settings *settings;

	if (!counter)
		return -EINVAL;
	settings = daemon_counter_settings(counter_of(counter));
	return object_wrap_copy(LTTNG_UST_ABI_OBJECT_TYPE_COUNTER, -1,
				2 * settings->cpu_count + settings->coalesces, whole);
}

/* Errors are rare, so they all go to the first CPU's part. Only maps need the others. */
int lttng_ust_ctl_create_counter_cpu_data(abi_counter *counter, int cpu,
					  struct lttng_ust_abi_object_data **part)
{
	const int fd = counter && cpu >= 0 ? daemon_counter_fd(counter_of(counter), cpu) : -1;

	if (fd < 0)
		return -EINVAL;
	return object_wrap_copy(LTTNG_UST_ABI_OBJECT_TYPE_COUNTER_CPU,
				cpu && !generation.has_maps ? -1 : fd, cpu, part);
}

int lttng_ust_ctl_create_counter_global_data(abi_counter *counter,
					     struct lttng_ust_abi_object_data **part)
{
	const int fd = counter ? daemon_counter_fd(counter_of(counter), -1) : -1;

	return fd < 0 ? -EINVAL
		      : object_wrap_copy(LTTNG_UST_ABI_OBJECT_TYPE_COUNTER_GLOBAL, fd, 0, part);
}

int lttng_ust_ctl_send_counter_data_to_ust(int sock, int parent,
					   struct lttng_ust_abi_object_data *whole)
{
	const struct peer *peer = peer_of(sock);
	int handle;

	if (!peer || parent < 0 || !object_is(whole, LTTNG_UST_ABI_OBJECT_TYPE_COUNTER))
		return -EINVAL;
	/* A part's size is all that a group needs to know, so nothing is sent yet. */
	if (!generation.has_maps || parent == peer->group) {
		whole->size = parent;
		return 0;
	}
	handle = call_create_map(sock, parent, (struct wire_map){whole->size / 2, whole->size % 2});
	if (handle < 0)
		return handle;
	whole->handle = handle;
	return 0;
}

static int send_part(int sock, const struct lttng_ust_abi_object_data *whole,
		     const struct lttng_ust_abi_object_data *part,
		     enum lttng_ust_abi_object_type type)
{
	if (!object_is(whole, LTTNG_UST_ABI_OBJECT_TYPE_COUNTER) || !object_is(part, type))
		return -EINVAL;
	if (whole->handle >= 0)
		return object_send_descriptor(sock, WIRE_ADD_COUNTER, whole->handle, part);
	return part->size ? 0
			  : object_send_descriptor(sock, WIRE_ADD_COUNTER, (int)whole->size, part);
}

int lttng_ust_ctl_send_counter_cpu_data_to_ust(int sock, struct lttng_ust_abi_object_data *whole,
					       struct lttng_ust_abi_object_data *part)
{
	return send_part(sock, whole, part, LTTNG_UST_ABI_OBJECT_TYPE_COUNTER_CPU);
}

int lttng_ust_ctl_send_counter_global_data_to_ust(int sock, struct lttng_ust_abi_object_data *whole,
						  struct lttng_ust_abi_object_data *part)
{
	return send_part(sock, whole, part, LTTNG_UST_ABI_OBJECT_TYPE_COUNTER_GLOBAL);
}
