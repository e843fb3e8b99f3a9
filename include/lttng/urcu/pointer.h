/*
 * Publishing and following pointers under the tracer's RCU. See lttng_ust_urcu_read_lock(3).
 *
 * Contract: exported symbols. They never change.
 */
#ifndef LTTNG_UST_URCU_POINTER_H
#define LTTNG_UST_URCU_POINTER_H

#include <lttng/tp/lttng-ust-urcu.h>

/* `place` is the address of the shared pointer. The exchanges give its former value. */
#define lttng_ust_rcu_dereference(pointer) __atomic_load_n(&(pointer), __ATOMIC_CONSUME)
#define lttng_ust_rcu_set_pointer(place, value) __atomic_store_n(place, value, __ATOMIC_RELEASE)
#define lttng_ust_rcu_assign_pointer(pointer, value) lttng_ust_rcu_set_pointer(&(pointer), value)
#define lttng_ust_rcu_xchg_pointer(place, value) __atomic_exchange_n(place, value, __ATOMIC_SEQ_CST)
#define lttng_ust_rcu_cmpxchg_pointer(place, expected, value) \
	__sync_val_compare_and_swap(place, expected, value)

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* The same as functions, which programs built on LTTng-UST 2.13 call. */
void *lttng_ust_rcu_dereference_sym(void *pointer);
void *lttng_ust_rcu_set_pointer_sym(void **place, void *value);
void *lttng_ust_rcu_xchg_pointer_sym(void **place, void *value);
void *lttng_ust_rcu_cmpxchg_pointer_sym(void **place, void *expected, void *value);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
