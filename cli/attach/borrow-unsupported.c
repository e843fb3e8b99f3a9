#include "cli/attach/borrow.h"
#include "cli/base/allocate.h"

bool borrow_check(struct target *target)
{
	return target_refuse(target, format("attaching needs an x86-64 processor"),
			     "start it under `lttng-ust record` instead");
}

uint64_t borrow_start_agent(struct target *target, const struct mailbox *mailbox)
{
	(void)mailbox;
	return borrow_check(target);
}
