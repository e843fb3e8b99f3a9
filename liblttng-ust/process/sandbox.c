/* Getting ready for the seccomp filter that the program is about to install. */
#include <errno.h>
#include <linux/seccomp.h>

#include "common/base/sandbox.h"
#include "liblttng-ust/context/remembered.h"
#include "liblttng-ust/context/thread.h"
#include "liblttng-ust/control/listener/lifecycle.h"
#include "liblttng-ust/own/work.h"
#include "liblttng-ust/process/interpose.h"

/* A child of vfork() sandboxes only itself, but what it wrote would be its parent's too. */
void lttng_ust_private_before_sandbox(const struct sock_fprog *for_all_threads)
{
	OWN_WORK;
	const int saved_errno = errno;

	if (this_thread.shared_vm_depth)
		return;
	if (!lttng_ust_private_is_sandboxed())
		remember_all();
	if (for_all_threads) {
		listener_leave_if_killed_by(for_all_threads);
		lttng_ust_private_sandbox_enter(for_all_threads);
	}
	errno = saved_errno;
}

void lttng_ust_private_after_sandbox(const struct sock_fprog *filter)
{
	if (!this_thread.shared_vm_depth)
		lttng_ust_private_sandbox_enter(filter);
}
