/* Surviving a ring file that a program truncates. Only files under --shm-path can be. */
#include "liblttng-ust-ctl/core/consumer.h"

#include <errno.h>
#include <setjmp.h>
#include <signal.h>

struct guard {
	const struct ring *ring;
	sigjmp_buf escape;
};

static __thread struct guard *volatile active_guard;

int stream_run(consumer_stream *stream, stream_action *action, uint64_t argument)
{
	struct guard guard;
	int result;

	if (!stream)
		return -EINVAL;
	guard.ring = &stream->reader.ring;
	pthread_mutex_lock(&stream->lock);
	/* Saving the signal mask would cost every call a system call. */
	if (sigsetjmp(guard.escape, 0)) {
		result = -EIO;
	} else {
		active_guard = &guard;
		result = action(stream, argument);
	}
	active_guard = NULL;
	pthread_mutex_unlock(&stream->lock);
	return result;
}

void consumer_on_sigbus(void *address)
{
	struct guard *guard = active_guard;
	sigset_t sigbus;

	if (!guard || (uintptr_t)address - (uintptr_t)guard->ring->control >= guard->ring->map_size)
		return;
	sigemptyset(&sigbus);
	sigaddset(&sigbus, SIGBUS);
	pthread_sigmask(SIG_UNBLOCK, &sigbus, NULL);
	siglongjmp(guard->escape, 1);
}
