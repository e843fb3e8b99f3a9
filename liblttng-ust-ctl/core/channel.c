/* Creating and destroying channels. */
#include "liblttng-ust-ctl/core/consumer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/log.h"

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

static long possible_cpu_count(void)
{
	long count = last_number("/sys/devices/system/cpu/possible") + 1;

	if (count < 1)
		count = sysconf(_SC_NPROCESSORS_CONF);
	return count < 1 ? 1 : count;
}

int consumer_default_stream_count(void)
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
	count = possible_cpu_count();
	return count > RING_MAX_COUNT ? RING_MAX_COUNT : (int)count;
}

static bool is_power_of_two(uint64_t value)
{
	return value && !(value & (value - 1));
}

/* Without the lock, a writer must be able to reach a ring of the CPU that it is on. */
static bool may_commit_unlocked(uint32_t ring_count)
{
	return ring_count >= possible_cpu_count() && !getenv("LTTNG_UST_LOCKED_COMMIT") &&
	       !getenv("LTTNG_UST_GETCPU_PLUGIN") && ring_can_fence();
}

static struct ring_config configure(const struct channel_settings *settings, uint32_t ring_count)
{
	struct ring_config config = {
		.subbuf_shift = __builtin_ctzll(settings->subbuf_size),
		.slot_shift = __builtin_ctzll(settings->subbuf_count),
		.gap_shift = settings->gap_shift,
		.stream_id = settings->stream_id,
		.blocking_timeout_us = settings->overwrites ? 0 : settings->blocking_timeout_us,
		.clock_fingerprint = settings->clock->fingerprint,
	};

	memcpy(config.uuid, settings->uuid, sizeof(config.uuid));
	if (settings->overwrites)
		config.flags |= RING_OVERWRITE;
	if (settings->read_timer_us)
		config.flags |= RING_SILENT;
	if (settings->is_shared)
		config.flags |= RING_SHARED;
	else if (may_commit_unlocked(ring_count))
		config.flags |= RING_UNLOCKED;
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
		fd = sealed_file_create("lttng-ust-ring");
		if (fd < 0)
			return fd;
	}
	stream->ring_fd = fd;
	return ring_reader_init(&stream->reader, &config, stream->idx, fd,
				stream->channel->settings.clock);
}

static int create_rings(consumer_channel *channel, const int *fds)
{
	struct ring_config config = configure(&channel->settings, channel->stream_count);

	for (uint32_t idx = 0; idx < channel->stream_count; idx++) {
		int error = create_ring(&channel->streams[idx], config, fds ? fds[idx] : -1);

		if (!error && channel->settings.shows_memory)
			error = stream_lend_memory(&channel->streams[idx]);
		if (error)
			return error;
		/* lttng-consumerd aborts, with every session's data, if it gets no channel. */
		if (channel->settings.preallocates && stream_preallocate(&channel->streams[idx])) {
			lttng_ust_log_error(
				"there is no room to preallocate a channel's buffers, so they "
				"grow on demand. An event that finds none counts as discarded");
			channel->settings.preallocates = false;
		}
		/* lttng-consumerd's limits on trace files count on whole pages. */
		channel->streams[idx].reader.pads = fds;
	}
	return watcher_start(channel);
}

static consumer_channel *allocate(const struct channel_settings *settings,
				  const struct stream_kind *kind, uint32_t count)
{
	static const struct wake_pipe closed = {-1, -1};
	consumer_channel *channel = calloc(1, sizeof(*channel) + count * sizeof(consumer_stream));

	if (!channel)
		return NULL;
	channel->settings = *settings;
	channel->kind = kind;
	channel->pipe = closed;
	channel->stream_count = count;
	for (uint32_t idx = 0; idx < count; idx++) {
		consumer_stream *stream = &channel->streams[idx];

		stream->channel = channel;
		stream->idx = idx;
		stream->ring_fd = -1;
		stream->pipe = closed;
		CDS_INIT_LIST_HEAD(&stream->metadata.packets);
		pthread_mutex_init(&stream->lock, NULL);
	}
	return channel;
}

int consumer_channel_create(const struct channel_settings *settings, const int *fds, uint32_t count,
			    consumer_channel **result)
{
	consumer_channel *channel;
	const bool is_data = !settings->is_metadata;
	int error;

	if (!is_power_of_two(settings->subbuf_size) || !is_power_of_two(settings->subbuf_count) ||
	    settings->subbuf_size < 1 << RING_MIN_SUBBUF_SHIFT)
		return -EINVAL;
	if (is_data && (count < 1 || count > RING_MAX_COUNT))
		return -EINVAL;
	channel = is_data ? allocate(settings, &data_stream_kind, count)
			  : allocate(settings, &metadata_stream_kind, 1);
	if (!channel)
		return -ENOMEM;
	error = wake_pipe_open(&channel->pipe);
	if (!error && is_data)
		error = create_rings(channel, fds);
	if (error)
		consumer_channel_destroy(channel);
	else
		*result = channel;
	return error;
}

void consumer_channel_destroy(consumer_channel *channel)
{
	if (!channel)
		return;
	watcher_stop(channel);
	for (uint32_t idx = 0; idx < channel->stream_count; idx++) {
		consumer_stream *stream = &channel->streams[idx];

		wake_pipe_close(&stream->pipe);
		stream_drop_memory(stream);
		ring_reader_fini(&stream->reader);
		metadata_queue_fini(&stream->metadata);
		if (stream->ring_fd >= 0)
			close(stream->ring_fd);
		pthread_mutex_destroy(&stream->lock);
	}
	wake_pipe_close(&channel->pipe);
	free(channel);
}
