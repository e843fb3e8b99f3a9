/* Surviving a ring file that a program truncates. Only files under --shm-path can be. */
#include "liblttng-ust-ctl/core/consumer.h"

#include <errno.h>
#include <limits.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>

#include "common/base/log.h"

#define TRUNCATED INT_MIN

struct guard {
	const struct ring *ring;
	sigjmp_buf escape;
};

static __thread struct guard *volatile active_guard;

static int run_guarded(consumer_stream *stream, stream_action *action, uint64_t argument)
{
	struct guard guard;
	int result;

	guard.ring = &stream->reader.ring;
	/* Saving the signal mask would cost every call a system call. */
	if (sigsetjmp(guard.escape, 0)) {
		result = TRUNCATED;
	} else {
		active_guard = &guard;
		result = action(stream, argument);
	}
	active_guard = NULL;
	return result;
}

/*
 * A call that fails in a rotation can end lttng-consumerd, with every session. A reader copes with
 * any content, so a ring of zeros takes the file's place instead.
 */
static bool leave_file(const consumer_stream *stream)
{
	const struct ring *ring = &stream->reader.ring;

	lttng_ust_log_error("a buffer's file was truncated, so its stream records nothing more");
	return mmap(ring->control, ring->map_size, PROT_READ | PROT_WRITE,
		    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0) != MAP_FAILED;
}

int stream_run(consumer_stream *stream, stream_action *action, uint64_t argument)
{
	int result;

	if (!stream)
		return -EINVAL;
	pthread_mutex_lock(&stream->lock);
	result = run_guarded(stream, action, argument);
	if (result == TRUNCATED && leave_file(stream))
		result = run_guarded(stream, action, argument);
	pthread_mutex_unlock(&stream->lock);
	return result == TRUNCATED ? -EIO : result;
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
