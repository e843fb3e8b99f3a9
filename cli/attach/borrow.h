/* Borrowing a thread of a running program, for as long as it takes to start another. */
#ifndef CLI_ATTACH_BORROW_H
#define CLI_ATTACH_BORROW_H

#include "cli/attach/target.h"
#include "common/wire/mailbox.h"

/* Whether this processor and process allow it. On failure it sets the target's problem. */
bool borrow_check(struct target *target);

/*
 * Has the target start an agent with this mailbox, whose addresses it fills in. Returns where the
 * mailbox is about to appear, or 0 after setting the target's problem.
 */
uint64_t borrow_start_agent(struct target *target, const struct mailbox *mailbox);

#endif
