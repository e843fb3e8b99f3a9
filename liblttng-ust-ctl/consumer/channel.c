/* Creating and destroying channels. */
#include "liblttng-ust-ctl/consumer/consumer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/log.h"

/* Returns the last number in a small file, or -1. */
static long last_number(const char *path)
{
	char text[256];
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t size = fd < 0 ? -1 : read(fd, text, sizeof(text) - 1);
	long number = -1;

	if (fd >= 0)
		close(fd);
	text[size < 0 ? 0 : size] = '\0';
	for (char *cursor = text; *(cursor += strcspn(cursor, "0123456789"));)
		number = strtol(cursor, &cursor, 10);
	return number;
}

int lttng_ust_ctl_get_nr_stream_per_channel(void)
{
	const char *setting = secure_getenv("LTTNG_UST_RING_COUNT");
	long count;

	if (setting) {
		char *end;

		count = strtol(setting, &end, 10);
		if (!*end && count >= 1 && count <= RING_MAX_COUNT)
			return (int)count;
		lttng_ust_log_error("ignoring LTTNG_UST_RING_COUNT: it must be from 1 to %d",
				    RING_MAX_COUNT);
	}
	count = last_number("/sys/devices/system/cpu/possible") + 1;
	if (count < 1)
		count = sysconf(_SC_NPROCESSORS_CONF);
	return count < 1 ? 1 : count > RING_MAX_COUNT ? RING_MAX_COUNT : (int)count;
}

static bool is_power_of_two(uint64_t value)
{
	return value && !(value & (value - 1));
}

static struct ring_config configure(const struct lttng_ust_ctl_consumer_channel_attr *attr)
{
	struct ring_config config = {
		.subbuf_shift = __builtin_ctzll(attr->subbuf_size),
		.slot_shift = __builtin_ctzll(attr->num_subbuf),
		.stream_id = attr->chan_id,
		.blocking_timeout_us = attr->overwrite ? 0 : attr->blocking_timeout,
		.clock_fingerprint = lttng_ust_clock_source()->fingerprint,
	};

	memcpy(config.uuid, attr->uuid, sizeof(config.uuid));
	if (attr->overwrite)
		config.flags |= RING_OVERWRITE;
	if (attr->read_timer_interval)
		config.flags |= RING_SILENT;
	/* Under strict accounting even a memfd's page fault can fail. */
	if (last_number("/proc/sys/vm/overcommit_memory") == 2)
		config.flags |= RING_RESERVE;
	return config;
}

/* A file with a name is one that the user wants to find after a crash. Others cannot be sealed. */
static int create_ring(consumer_stream *stream, struct ring_config config, int offered_fd)
{
	struct stat status;
	int fd;

	if (offered_fd >= 0 && !fstat(offered_fd, &status) && status.st_nlink > 0) {
		config.flags |= RING_CRASH | RING_RESERVE;
		fd = fcntl(offered_fd, F_DUPFD_CLOEXEC, 0);
		if (fd < 0)
			return -errno;
	} else {
		fd = ring_memfd_create("lttng-ust-ring");
		if (fd < 0)
			return fd;
	}
	stream->ring_fd = fd;
	return ring_reader_init(&stream->reader, &config, stream->idx, fd,
				lttng_ust_clock_source());
}

static int create_rings(consumer_channel *channel, const int *fds)
{
	struct ring_config config = configure(&channel->attr);

	for (uint32_t idx = 0; idx < channel->stream_count; idx++) {
		int error = create_ring(&channel->streams[idx], config, fds ? fds[idx] : -1);

		if (error)
			return error;
		/* lttng-consumerd's limits on trace files count on whole pages. */
		channel->streams[idx].reader.pads = fds;
	}
	return watcher_start(channel);
}

static consumer_channel *allocate(const struct lttng_ust_ctl_consumer_channel_attr *attr,
				  const struct stream_kind *kind, uint32_t count)
{
	static const struct wake_pipe closed = {-1, -1};
	consumer_channel *channel = calloc(1, sizeof(*channel) + count * sizeof(consumer_stream));

	if (!channel)
		return NULL;
	channel->attr = *attr;
	channel->kind = kind;
	channel->pipe = closed;
	channel->stream_count = count;
	for (uint32_t idx = 0; idx < count; idx++) {
		consumer_stream *stream = &channel->streams[idx];

		stream->channel = channel;
		stream->idx = idx;
		stream->ring_fd = -1;
		stream->pipe = closed;
		pthread_mutex_init(&stream->lock, NULL);
	}
	return channel;
}

static int create(const struct lttng_ust_ctl_consumer_channel_attr *attr, const int *fds,
		  uint32_t count, consumer_channel **result)
{
	consumer_channel *channel;
	bool is_data;
	int error;

	if (!attr || !result || attr->output != LTTNG_UST_ABI_MMAP ||
	    !is_power_of_two(attr->subbuf_size) || !is_power_of_two(attr->num_subbuf) ||
	    attr->subbuf_size < 1 << RING_MIN_SUBBUF_SHIFT)
		return -EINVAL;
	is_data = attr->type == LTTNG_UST_ABI_CHAN_PER_CPU;
	if (is_data ? count < 1 || count > RING_MAX_COUNT
		    : attr->type != LTTNG_UST_ABI_CHAN_METADATA)
		return -EINVAL;
	channel = is_data ? allocate(attr, &data_stream_kind, count)
			  : allocate(attr, &metadata_stream_kind, 1);
	if (!channel)
		return -ENOMEM;
	error = wake_pipe_open(&channel->pipe);
	if (!error && is_data)
		error = create_rings(channel, fds);
	if (error)
		lttng_ust_ctl_destroy_channel(channel);
	else
		*result = channel;
	return error;
}

consumer_channel *lttng_ust_ctl_create_channel(struct lttng_ust_ctl_consumer_channel_attr *attr,
					       const int *stream_fds, int stream_fd_count)
{
	consumer_channel *channel = NULL;
	int error = create(attr, stream_fds, stream_fd_count, &channel);

	if (error) {
		lttng_ust_log_error("cannot create a channel's buffers: %s", strerror(-error));
		errno = -error;
	}
	return channel;
}

int lttng_ust_ctl_create_memory_channel(const struct lttng_ust_ctl_consumer_channel_attr *attr,
					unsigned int stream_count, consumer_channel **channel)
{
	if (stream_count == 0)
		stream_count = lttng_ust_ctl_get_nr_stream_per_channel();
	return create(attr, NULL, stream_count, channel);
}

void lttng_ust_ctl_destroy_channel(consumer_channel *channel)
{
	if (!channel)
		return;
	watcher_stop(channel);
	for (uint32_t idx = 0; idx < channel->stream_count; idx++) {
		consumer_stream *stream = &channel->streams[idx];

		wake_pipe_close(&stream->pipe);
		ring_reader_fini(&stream->reader);
		metadata_queue_fini(&stream->metadata);
		if (stream->ring_fd >= 0)
			close(stream->ring_fd);
		pthread_mutex_destroy(&stream->lock);
	}
	wake_pipe_close(&channel->pipe);
	free(channel);
}

uint32_t consumer_channel_ring_count(const consumer_channel *channel)
{
	return channel->stream_count;
}

int consumer_channel_wakeup_fd(const consumer_channel *channel)
{
	return channel->pipe.wakeup_fd;
}
