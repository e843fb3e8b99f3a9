#include "liblttng-ust/context/remembered.h"

#include <errno.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/base/sandbox.h"

#define NAMESPACE_FOLDER "/proc/thread-self/ns/"
#define NAME_COUNT 256

/* The latest names that threads were given. The last byte of each stays zero. */
static struct {
	pid_t tid;
	char text[CONTEXT_PROCNAME_SIZE];
} names[NAME_COUNT];
static unsigned int next_name;
static char first_name[CONTEXT_PROCNAME_SIZE]; /* of the thread that entered the sandbox */

static bool are_values_wanted;
static uint32_t values[CONTEXT_COUNT];
static uint32_t children_pid_ns, children_time_ns;

void remember_name(pid_t tid, const char *name)
{
	const unsigned int idx = __atomic_fetch_add(&next_name, 1, __ATOMIC_RELAXED) % NAME_COUNT;

	__atomic_store_n(&names[idx].tid, 0, __ATOMIC_SEQ_CST);
	strncpy(names[idx].text, name, sizeof(names[idx].text) - 1);
	__atomic_store_n(&names[idx].tid, tid, __ATOMIC_RELEASE);
}

void remembered_name(pid_t tid, char name[CONTEXT_PROCNAME_SIZE])
{
	const unsigned int end = __atomic_load_n(&next_name, __ATOMIC_RELAXED);

	if (!lttng_ust_private_is_sandboxed()) {
		syscall(SYS_prctl, PR_GET_NAME, name, 0, 0, 0);
		return;
	}
	for (unsigned int age = 1; age <= NAME_COUNT; age++) {
		const unsigned int idx = (end - age) % NAME_COUNT;

		if (__atomic_load_n(&names[idx].tid, __ATOMIC_ACQUIRE) == tid) {
			memcpy(name, names[idx].text, CONTEXT_PROCNAME_SIZE);
			return;
		}
	}
	if (!name[0])
		memcpy(name, first_name, CONTEXT_PROCNAME_SIZE);
}

/* One that cannot be looked up reads as 0. */
static uint32_t look_up_namespace(const char *file, size_t length)
{
	char path[sizeof(NAMESPACE_FOLDER "time_for_children")] = NAMESPACE_FOLDER;
	struct stat status;

	memcpy(path + strlen(NAMESPACE_FOLDER), file, length);
	return stat(path, &status) ? 0 : (uint32_t)status.st_ino;
}

static uint32_t look_up(enum context_id id)
{
	const char *name = context_fields[id].name;
	uint32_t ids[CONTEXT_COUNT] = {0};
	int saved_errno = errno;

	if (id >= CONTEXT_CGROUP_NS) {
		/* The context `net_ns` is the file `net`. */
		ids[id] = look_up_namespace(name, strlen(name) - strlen("_ns"));
	} else {
		getresuid(&ids[CONTEXT_VUID], &ids[CONTEXT_VEUID], &ids[CONTEXT_VSUID]);
		getresgid(&ids[CONTEXT_VGID], &ids[CONTEXT_VEGID], &ids[CONTEXT_VSGID]);
	}
	errno = saved_errno;
	return ids[id];
}

uint32_t remembered_value(enum context_id id)
{
	return lttng_ust_private_is_sandboxed() ? __atomic_load_n(&values[id], __ATOMIC_RELAXED)
						: look_up(id);
}

static void remember_values(bool is_exempt)
{
	const bool may_stat = is_exempt || SANDBOX_PERMITS(SYS_newfstatat);
	const bool may_ask_ids = is_exempt || SANDBOX_PERMITS(SYS_getresuid, SYS_getresgid);

	for (enum context_id id = CONTEXT_VUID; id < CONTEXT_COUNT; id++) {
		if (id >= CONTEXT_CGROUP_NS ? may_stat : may_ask_ids)
			__atomic_store_n(&values[id], look_up(id), __ATOMIC_RELAXED);
	}
	if (may_stat) {
		children_pid_ns = look_up_namespace("pid_for_children", strlen("pid_for_children"));
		children_time_ns =
			look_up_namespace("time_for_children", strlen("time_for_children"));
	}
}

/* In a sandbox only a listener gets here, and only one that no filter would kill. */
void remember_values_from_now(void)
{
	if (!__atomic_exchange_n(&are_values_wanted, true, __ATOMIC_SEQ_CST) &&
	    lttng_ust_private_is_sandboxed())
		remember_values(true);
}

void remember_all(void)
{
	const int saved_errno = errno;

	if (!lttng_ust_private_is_sandboxed()) {
		syscall(SYS_prctl, PR_GET_NAME, first_name, 0, 0, 0);
		remember_name(gettid(), first_name);
	}
	if (__atomic_load_n(&are_values_wanted, __ATOMIC_SEQ_CST))
		remember_values(false);
	errno = saved_errno;
}

/* A new PID namespace has no number until it has a process, and then reads as 0 here. */
void remember_in_child(void)
{
	if (!lttng_ust_private_is_sandboxed())
		return;
	values[CONTEXT_PID_NS] = children_pid_ns;
	values[CONTEXT_TIME_NS] = children_time_ns;
	memset(names, 0, sizeof(names));
}
