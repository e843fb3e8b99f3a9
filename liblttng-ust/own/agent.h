/* The thread that a recorder starts in a running program. See cli/attach/. */
#ifndef LIBLTTNG_UST_OWN_AGENT_H
#define LIBLTTNG_UST_OWN_AGENT_H

#include <stdbool.h>

#include "common/base/compiler.h"

/* Makes the calling thread the agent, with descriptors of its own. Returns 0 or a negative errno.
 */
EXPORT int lttng_ust_private_agent_begin(void) MUST_CHECK;
EXPORT void lttng_ust_private_agent_end(void);

/* In a child of fork(): starts a detached thread in the place of the agent that stayed behind,
 * unless `run` is NULL. */
EXPORT void lttng_ust_private_agent_restart(void (*run)(void));

bool agent_is_current(void);

/* For the constructor, which runs before the agent can say so. It asks the kernel. */
bool agent_is_loading_us(void);

#endif
