/*
 * All of the tracer's thread-local storage, with lttng_ust_urcu_reader.
 *
 * It is static storage, which a signal handler can reach without the allocator. A library that
 * dlopen() brings gets that from a small reserve, which others may have all but used up. So it
 * takes 24 bytes, as LTTng-UST's does. Whatever else a thread needs goes in `struct thread`.
 */
#ifndef LIBLTTNG_UST_COMMON_LOCALS_H
#define LIBLTTNG_UST_COMMON_LOCALS_H

#include <stdbool.h>
#include <stdint.h>

#include "common/base/compiler.h"

struct thread;

/*
 * In the room of the thread's RCU reader. Until it has one, this points to a constant. Both start
 * as two words of ones, and then zeros.
 */
extern EXPORT __thread struct thread *lttng_ust_private_thread;

/* While it is set, probes ignore this thread. It lives here, so that they may arrive later. */
extern EXPORT __thread bool lttng_ust_private_is_own_work;

/* The rest is liblttng-ust-common's own. Single bytes need no padding. */
struct thread_locals {
	uint8_t locks_held;
	uint8_t fork_depth;
	uint8_t cancel_depth;
	uint8_t cancel_state;
	bool is_loading_clock; /* a plugin may ask for the clock that it is about to replace */
};

extern __attribute__((visibility("hidden"))) __thread struct thread_locals locals;

#endif
