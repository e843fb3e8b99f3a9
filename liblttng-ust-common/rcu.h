/* The read side of the tracer's one RCU domain. */
#ifndef LIBLTTNG_UST_COMMON_RCU_H
#define LIBLTTNG_UST_COMMON_RCU_H

#include "common/compiler.h"

EXPORT void lttng_ust_urcu_read_lock(void);
EXPORT void lttng_ust_urcu_read_unlock(void);
EXPORT void lttng_ust_urcu_synchronize_rcu(void);

#endif
