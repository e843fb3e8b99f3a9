/* What the files of liblttng-ust-common share among themselves. */
#ifndef LIBLTTNG_UST_COMMON_INTERNAL_H
#define LIBLTTNG_UST_COMMON_INTERNAL_H

#include <signal.h>
#include <stdbool.h>

#include <lttng/ust-clock.h>

#include "common/base/clock.h"
#include "common/base/process.h"

void log_init(void);
void rcu_init(void);

struct fork_lock;
bool fork_lock_is_mine(const struct fork_lock *lock);

void signals_block(sigset_t *old_mask);

/* Opens the plugin that the variable names, if any, and calls `entry`. 1 if it did, else <= 0. */
int plugin_load(const char *variable, const char *entry);

/* Tells the watcher that the clock or the getcpu function changed. */
void plugin_announce(void);

/* Publishes a clock whose callbacks are known to be sound. */
int clock_publish(const struct lttng_trace_clock *clock, enum clock_kind kind);

/* The source of that kind, for landmark.c to shift. */
struct clock_source *clock_monotonic(void);

/* Reports why a plugin cannot serve, and returns -EINVAL. */
int clock_refuse(const char *problem);

#endif
