/* What the wrappers of interpose.c ask of the tracer, from whichever library holds them. */
#ifndef LIBLTTNG_UST_PROCESS_INTERPOSE_H
#define LIBLTTNG_UST_PROCESS_INTERPOSE_H

#include <stdbool.h>

#include "common/base/compiler.h"

/* The calling thread's IDs, name or namespaces may have changed. These all keep errno. */
EXPORT void lttng_ust_private_identity_changed(void);

/* Around a call that needs a single thread. The second follows if the first returned true. */
EXPORT bool lttng_ust_private_step_aside(void);
EXPORT void lttng_ust_private_resume(void);

EXPORT void lttng_ust_private_await_registration(void);

/* Finds the wrapped functions now, since dlsym() is unsafe after fork(). */
void interpose_init(void);

#endif
