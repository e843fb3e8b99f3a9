/*
 * The tracer's RCU domain, in liblttng-ust-common. See lttng_ust_urcu_read_lock(3).
 *
 * Contract: exported symbols. They never change.
 */
#ifndef LTTNG_UST_URCU_URCU_UST_H
#define LTTNG_UST_URCU_URCU_UST_H

#include <pthread.h>
#include <stdlib.h>

#include <lttng/urcu/pointer.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* Sections nest. All three are async-signal-safe. */
void lttng_ust_urcu_read_lock(void);
void lttng_ust_urcu_read_unlock(void);
int lttng_ust_urcu_read_ongoing(void);

/* Returns once every section that other threads were in has ended. */
void lttng_ust_urcu_synchronize_rcu(void);

/* No program needs these: threads register themselves, and fork() is handled. */
void lttng_ust_urcu_register(void);
void lttng_ust_urcu_register_thread(void);
void lttng_ust_urcu_before_fork(void);
void lttng_ust_urcu_after_fork_parent(void);
void lttng_ust_urcu_after_fork_child(void);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
