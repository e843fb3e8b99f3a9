/*
 * The agent: the thread that `lttng-ust record -p` starts in a running program. It joins the
 * recorder and places its probes, sleeps until the recorder ends or dies, and takes it all out.
 */
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/wire/mailbox.h"
#include "liblttng-ust-userspace-probe/attach/ask.h"
#include "liblttng-ust-userspace-probe/attach/engine.h"
#include "liblttng-ust/control/recorder.h"
#include "liblttng-ust/own/agent.h"

/* By then most children have called exec() or ended, and need not trouble the recorder. */
#define CHILD_DELAY_MS 5

/* The agent's alone. A child of fork() finds here what it has to take out. */
static struct recorder *recorder;

/* For the recorder to read. */
static char problem[128];

static const char *fail(const char *what, int error)
{
	snprintf(problem, sizeof(problem), "%s: %s", what, strerrordesc_np(-error));
	return problem;
}

/* Returns 0 or a negative errno. The connection ends with the thread, when all is done. */
static int stay(void)
{
	struct pollfd hold = {.fd = lttng_ust_private_recorder_hold(recorder), .events = POLLIN};
	struct recorder *ended = recorder;

	while (hold.fd >= 0 && poll(&hold, 1, -1) < 0 && errno == EINTR)
		continue;
	ask_free_attachments(engine_detach_recorder(ended));
	__atomic_store_n(&recorder, NULL, __ATOMIC_RELAXED);
	lttng_ust_private_recorder_close(ended);
	engine_withdraw();
	return hold.fd < 0 ? hold.fd : 0;
}

static void stay_in_child(void)
{
	if (lttng_ust_private_agent_begin())
		return;
	poll(NULL, 0, CHILD_DELAY_MS);
	stay();
	lttng_ust_private_agent_end();
}

static void after_fork_in_child(void)
{
	OWN_WORK;
	const int saved_errno = errno;

	lttng_ust_private_agent_restart(recorder ? stay_in_child : NULL);
	errno = saved_errno;
}

static void follow_forks(void)
{
	pthread_atfork(NULL, NULL, after_fork_in_child);
}

static const char *visit(const struct mailbox *mailbox)
{
	const struct recorder *earlier = lttng_ust_private_recorder_of_probes();
	struct attachment *first;
	struct recorder *opened;
	int error = lttng_ust_private_recorder_open(mailbox->addresses, mailbox->token, &opened);

	if (error)
		return fail("it cannot join the recorder", error);
	first = ask_for_attachments(opened);
	/* Two recorders would share the events of their probes, and each would get the other's. */
	if (first && earlier) {
		ask_free_attachments(first);
		lttng_ust_private_recorder_close(opened);
		return "another recorder has probes in it";
	}
	__atomic_store_n(&recorder, opened, __ATOMIC_RELAXED);
	if (first)
		engine_attach(first);
	error = stay();
	return error ? fail("it lost the recorder", error) : NULL;
}

/* The stub calls this. Returns NULL after a recording, or else what went wrong. */
EXPORT const char *lttng_ust_private_agent(struct mailbox *mailbox);

const char *lttng_ust_private_agent(struct mailbox *mailbox)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	const char *failure;
	int error;

	/* It stays set, since what libc does as the thread ends is ours too. */
	own_work_set(true);
	madvise(mailbox, sizeof(*mailbox), MADV_DONTFORK);
	error = lttng_ust_private_agent_begin();
	if (error == -EBUSY)
		return "another recorder is attached to it";
	if (error)
		return fail("it cannot set descriptors aside", error);
	pthread_once(&once, follow_forks);
	failure = visit(mailbox);
	lttng_ust_private_agent_end();
	return failure;
}
