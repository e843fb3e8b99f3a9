/*
 * usage: tenant lock | rseq
 *
 * Between two events, claims what the rings could be in the way of: all of its memory, under the
 * usual limit, or its thread's only slot for an rseq area. Ends with 1 if that fails.
 */
#include <linux/capability.h>
#include <linux/rseq.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <lttng/marker.h>

#define LIMIT (8 << 20)
#define ANY_SIGNATURE 0x0badcafe

static bool lock_memory(void)
{
	struct __user_cap_header_struct self = {_LINUX_CAPABILITY_VERSION_3, 0};
	struct __user_cap_data_struct none[2] = {{0}};

	/* No limit binds a process that has CAP_IPC_LOCK. */
	return !syscall(SYS_capset, &self, none) &&
	       !setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){LIMIT, LIMIT}) &&
	       !mlockall(MCL_CURRENT | MCL_FUTURE);
}

static bool register_area(void)
{
	static __thread struct rseq area;

	return !syscall(SYS_rseq, &area, 32, 0, ANY_SIGNATURE);
}

int main(int argc, char **argv)
{
	bool succeeded;

	lttng_ust_marker(tenant, step, "n %d", 1);
	succeeded = argc > 1 && !strcmp(argv[1], "lock") ? lock_memory() : register_area();
	lttng_ust_marker(tenant, step, "n %d", 2);
	return !succeeded;
}
