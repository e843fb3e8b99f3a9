/* The names that LTTng-UST 2.13 gives to the RCU read side around a tracepoint's probes. */
#ifndef LTTNG_UST_TRACEPOINT_RCU_H
#define LTTNG_UST_TRACEPOINT_RCU_H

#include <lttng/urcu/urcu-ust.h>
#include <lttng/ust-api-compat.h>

/* A program that uses them links to liblttng-ust-common, so they are always there. */
#define LTTNG_UST_TP_RCU_LINK_TEST() 1
#define lttng_ust_tp_rcu_dereference lttng_ust_rcu_dereference
#define lttng_ust_tp_rcu_read_lock lttng_ust_urcu_read_lock
#define lttng_ust_tp_rcu_read_unlock lttng_ust_urcu_read_unlock

#if LTTNG_UST_COMPAT_API(0)
#define TP_RCU_LINK_TEST LTTNG_UST_TP_RCU_LINK_TEST
#define tp_rcu_dereference lttng_ust_rcu_dereference
#define tp_rcu_read_lock lttng_ust_urcu_read_lock
#define tp_rcu_read_unlock lttng_ust_urcu_read_unlock
#endif

#endif
