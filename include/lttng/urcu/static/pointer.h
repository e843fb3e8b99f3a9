/* Other names for the macros of <lttng/urcu/pointer.h>, which are always inline. */
#ifndef LTTNG_UST_URCU_STATIC_POINTER_H
#define LTTNG_UST_URCU_STATIC_POINTER_H

#include <lttng/urcu/pointer.h>

#define _lttng_ust_rcu_assign_pointer lttng_ust_rcu_assign_pointer
#define _lttng_ust_rcu_cmpxchg_pointer lttng_ust_rcu_cmpxchg_pointer
#define _lttng_ust_rcu_dereference lttng_ust_rcu_dereference
#define _lttng_ust_rcu_set_pointer lttng_ust_rcu_set_pointer
#define _lttng_ust_rcu_xchg_pointer lttng_ust_rcu_xchg_pointer

#endif
