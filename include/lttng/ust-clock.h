/*
 * Replacing and inspecting the trace clock. See lttng-ust-clock(3).
 *
 * Contract: exported symbols of liblttng-ust-common. They never change.
 */
#ifndef LTTNG_UST_CLOCK_H
#define LTTNG_UST_CLOCK_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A UUID as text, with its NUL. */
#define LTTNG_UST_UUID_STR_LEN 37

typedef const char *(*lttng_ust_clock_name_function)(void);
typedef const char *(*lttng_ust_clock_description_function)(void);
typedef int (*lttng_ust_clock_uuid_function)(char *text);
typedef uint64_t (*lttng_ust_clock_freq_function)(void);   /* ticks a second */
typedef uint64_t (*lttng_ust_clock_read64_function)(void); /* ticks */

struct lttng_trace_clock {
	lttng_ust_clock_read64_function read64;
	lttng_ust_clock_freq_function freq;
	lttng_ust_clock_uuid_function uuid;
	lttng_ust_clock_name_function name;
	lttng_ust_clock_description_function description;
};

#pragma GCC visibility push(default)

/* A plugin defines this. It calls the setters, then lttng_ust_enable_trace_clock_override(). */
void lttng_ust_clock_plugin_init(void);

/* Each returns 0, or -EBUSY once a clock is published. */
int lttng_ust_trace_clock_set_name_cb(lttng_ust_clock_name_function);
int lttng_ust_trace_clock_set_description_cb(lttng_ust_clock_description_function);
int lttng_ust_trace_clock_set_uuid_cb(lttng_ust_clock_uuid_function);
int lttng_ust_trace_clock_set_freq_cb(lttng_ust_clock_freq_function);
int lttng_ust_trace_clock_set_read64_cb(lttng_ust_clock_read64_function);

/* Checks the callbacks and publishes them. A refusal is -EINVAL, with a line on stderr. */
int lttng_ust_enable_trace_clock_override(void);

/* Each gives a callable function of the clock in force, and returns 0. */
int lttng_ust_trace_clock_get_name_cb(lttng_ust_clock_name_function *);
int lttng_ust_trace_clock_get_description_cb(lttng_ust_clock_description_function *);
int lttng_ust_trace_clock_get_uuid_cb(lttng_ust_clock_uuid_function *);
int lttng_ust_trace_clock_get_freq_cb(lttng_ust_clock_freq_function *);
int lttng_ust_trace_clock_get_read64_cb(lttng_ust_clock_read64_function *);

/*
 * Loads the plugin that is preloaded or named by LTTNG_UST_CLOCK_PLUGIN, on the first call.
 * Returns 0, or a negative errno if a plugin was refused; the cause is then on stderr.
 */
int lttng_ust_trace_clock_load(void);

/* The clock in force, with no NULL callback. */
const struct lttng_trace_clock *lttng_ust_trace_clock_current(void);

/* NULL if the time stamp counter can serve as the clock here, else the reason. */
const char *lttng_ust_trace_clock_tsc_problem(void);

/* Publishes the time stamp counter as the clock. A refusal is reported on stderr. */
int lttng_ust_trace_clock_use_tsc(void);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
