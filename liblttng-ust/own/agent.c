#include "liblttng-ust/own/agent.h"

#include <errno.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/wire/mailbox.h"
#include "liblttng-ust/own/thread.h"

static pthread_t agent; /* atomic; 0 if there is none */

int lttng_ust_private_agent_begin(void)
{
	pthread_t none = 0;
	int error;

	if (!__atomic_compare_exchange_n(&agent, &none, pthread_self(), false, __ATOMIC_ACQUIRE,
					 __ATOMIC_RELAXED))
		return -EBUSY;
	syscall(SYS_prctl, PR_SET_NAME, AGENT_THREAD_NAME);
	error = own_thread_leave_descriptors(false);
	if (error)
		lttng_ust_private_agent_end();
	else
		own_thread_note_main_name();
	return error;
}

void lttng_ust_private_agent_end(void)
{
	__atomic_store_n(&agent, 0, __ATOMIC_RELEASE);
}

void lttng_ust_private_agent_restart(void (*run)(void))
{
	static struct own_thread thread;

	lttng_ust_private_agent_end();
	if (run && !own_thread_start(&thread, run))
		pthread_detach(thread.id);
}

bool agent_is_current(void)
{
	return __atomic_load_n(&agent, __ATOMIC_RELAXED) == pthread_self();
}

bool agent_is_loading_us(void)
{
	char name[WIRE_PROCNAME_SIZE] = "";

	syscall(SYS_prctl, PR_GET_NAME, name);
	return !strcmp(name, AGENT_THREAD_NAME);
}
