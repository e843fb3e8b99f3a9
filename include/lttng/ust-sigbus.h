/*
 * Programs written for LTTng-UST define this variable for its control library. Ours keeps its own
 * state and never reads it, so the definition is optional. See lttng_ust_ctl_sigbus_handle(3).
 */
#ifndef _LTTNG_UST_SIGBUS_H
#define _LTTNG_UST_SIGBUS_H

#include <setjmp.h>

#include <lttng/tp/lttng-ust-urcu.h>

struct lttng_ust_sigbus_state {
	void *unused[3];
	jmp_buf unused_jump;
};

#define DEFINE_LTTNG_UST_SIGBUS_STATE() \
	__thread struct lttng_ust_sigbus_state lttng_ust_sigbus_state

extern DEFINE_LTTNG_UST_SIGBUS_STATE();

#endif
