/*
 * Holding off thread cancellation, in nested pairs. See lttng_ust_init_thread(3).
 *
 * Contract: exported symbols. They never change.
 */
#ifndef LTTNG_UST_CANCELSTATE_H
#define LTTNG_UST_CANCELSTATE_H

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

int lttng_ust_cancelstate_disable_push(void);

/* Fails with -1 when there is no push to match. */
int lttng_ust_cancelstate_disable_pop(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
