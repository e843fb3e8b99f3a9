/* The pipes that a consumer polls. It reads one byte at a time, which rules out an eventfd. */
#include "liblttng-ust-ctl/core/consumer.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

int wake_pipe_open(struct wake_pipe *pipe)
{
	int fds[2];

	if (pipe2(fds, O_CLOEXEC | O_NONBLOCK))
		return -errno;
	*pipe = (struct wake_pipe){fds[0], fds[1]};
	return 0;
}

void wake_pipe_signal(const struct wake_pipe *pipe)
{
	/* With no wait end it would raise SIGPIPE. A full pipe already says enough. */
	if (pipe->wait_fd >= 0 && pipe->wakeup_fd >= 0)
		(void)!write(pipe->wakeup_fd, "", 1);
}

int wake_pipe_close_end(int *fd)
{
	int closing = __atomic_exchange_n(fd, -1, __ATOMIC_RELAXED);

	return closing >= 0 && close(closing) ? -errno : 0;
}

void wake_pipe_close(struct wake_pipe *pipe)
{
	wake_pipe_close_end(&pipe->wait_fd);
	wake_pipe_close_end(&pipe->wakeup_fd);
}

static int close_stream_end(consumer_stream *stream, uint64_t is_wait_end)
{
	return wake_pipe_close_end(is_wait_end ? &stream->pipe.wait_fd : &stream->pipe.wakeup_fd);
}

int consumer_close_wait_fd(consumer_stream *stream)
{
	return stream_run(stream, close_stream_end, true);
}

int consumer_close_wakeup_fd(consumer_stream *stream)
{
	/* The consumer made its last flush when the process went. Children may have written since.
	 */
	data_stream_run(stream, flush_open_packet, 0);
	return stream_run(stream, close_stream_end, false);
}
