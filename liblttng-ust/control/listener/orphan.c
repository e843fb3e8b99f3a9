/*
 * The listener cannot be the last thread: exit() would flush the application's streams into the
 * wrong descriptor table. So the main thread leaves a stand-in, which has the right one.
 */
#include "liblttng-ust/control/listener/orphan.h"

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "liblttng-ust/control/listener/lifecycle.h"
#include "liblttng-ust/control/listener/listener.h"

#define CHECK_INTERVAL_US 50000

static struct own_thread stand_in;
static sigset_t main_mask;

static bool has_application_thread(void)
{
	/* The folder has two links and one for each thread, the ended main one and us included. */
	const unsigned int others = 4 + listener_thread_count();
	struct stat threads;

	return stat("/proc/self/task", &threads) || threads.st_nlink > others;
}

static void outlive_application(void)
{
	do
		usleep(CHECK_INTERVAL_US);
	while (has_application_thread());
	listener_step_aside();
	pthread_sigmask(SIG_SETMASK, &main_mask, NULL);
}

static void on_main_thread_exit(void *unused)
{
	(void)unused;
	pthread_sigmask(SIG_SETMASK, NULL, &main_mask);
	if (!listener_thread_count() || !listener_may_start_threads() ||
	    own_thread_start(&stand_in, outlive_application))
		listener_step_aside();
}

void orphan_watch_main_thread(void)
{
	static pthread_key_t key;
	static bool has_key;

	if (gettid() != getpid())
		return;
	has_key = has_key || !pthread_key_create(&key, on_main_thread_exit);
	if (has_key)
		pthread_setspecific(key, &key);
}
