/* How application threads give the listener work and wait for it, with futexes alone. */
#ifndef LIBLTTNG_UST_CONTROL_LISTENER_HANDOFF_H
#define LIBLTTNG_UST_CONTROL_LISTENER_HANDOFF_H

#include <stdbool.h>
#include <stdint.h>

/* Says whether this process has a listener to hand work to. */
void handoff_set_ours(bool ours);

/* False also in a child that ran no fork handler. */
bool handoff_is_ours(void);

/* Wakes the listener. */
void handoff_ring_bell(void);

/* For the listener: a private futex that is 0 until the bell rings. It resets that itself. */
uint32_t *handoff_bell(void);

/* For the listener: sleeps until the bell rings. A negative timeout is none. */
void handoff_await_bell(int timeout_ms);

/* Waits until `is_done`, which is tried again after each report. False on a timeout. */
bool handoff_wait(bool (*is_done)(uint32_t argument), uint32_t argument, int timeout_ms);
void handoff_report_progress(void);

/* A daemon is working through a long list of events: the timeouts of those who wait start over. */
void handoff_extend_waits(void);

#endif
