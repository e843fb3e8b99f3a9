/* Where vfork.S ends in the parent, with the system call's result. */
#include <errno.h>
#include <sys/types.h>

#include <lttng/ust-fork.h>

pid_t vfork_finish(long result);

__attribute__((used)) pid_t vfork_finish(long result)
{
	lttng_ust_shared_vm_end();
	if (result < 0)
		errno = (int)-result;
	return result < 0 ? -1 : (pid_t)result;
}
