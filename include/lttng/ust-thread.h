/*
 * Readying a thread ahead of its first event. See lttng_ust_init_thread(3).
 *
 * Contract: exported symbols. They never change.
 */
#ifndef LTTNG_UST_THREAD_H
#define LTTNG_UST_THREAD_H

#include <signal.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Optional: it only moves a few system calls out of the first event. */
void lttng_ust_init_thread(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
