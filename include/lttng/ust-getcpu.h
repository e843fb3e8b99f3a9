/*
 * Choosing the ring that an event goes to. See lttng_ust_getcpu_override(3).
 *
 * Contract: exported symbols. They never change.
 */
#ifndef LTTNG_UST_GETCPU_H
#define LTTNG_UST_GETCPU_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* A plugin named by LTTNG_UST_GETCPU_PLUGIN defines this. */
void lttng_ust_getcpu_plugin_init(void);

/* The function is called once for each event, perhaps in a signal handler. NULL removes it. */
int lttng_ust_getcpu_override(int (*current_cpu)(void));

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
