/* Waiting until no thread is at an instruction that nothing leads to any more. */
#ifndef PROBE_PATCH_PASSING_H
#define PROBE_PATCH_PASSING_H

#include <stdbool.h>

/* Until each other thread has slept in a system call, or run for a while. False if that is unsure.
 */
bool passing_await_threads(void);

#endif
