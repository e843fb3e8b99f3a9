/*
 * Readying liblttng-ust-common early. See lttng_ust_init_thread(3).
 *
 * Contract: exported symbols. They never change.
 */
#ifndef LTTNG_UST_COMMON_H
#define LTTNG_UST_COMMON_H

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* The library's constructor. Further calls do nothing. */
void lttng_ust_common_ctor(void);

/* Does nothing: the libraries' thread-local storage exists from a thread's start. */
void lttng_ust_common_alloc_tls(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
