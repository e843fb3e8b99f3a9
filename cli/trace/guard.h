/* Turning what libbabeltrace2 does on some damaged traces, from asserting on, into a message. */
#ifndef CLI_TRACE_GUARD_H
#define CLI_TRACE_GUARD_H

#include <signal.h>

/* Set while the library decodes. A crash at any other time is ours, and stays a crash. */
extern volatile sig_atomic_t guard_is_armed;

void guard_install(void);

#endif
