/*
 * Catching up with a recorder that was stalled. The program goes on once its wait runs out, so a
 * thread of ours takes over the wait. It exists only until the recorder answers or ends.
 */
#ifndef LIBLTTNG_UST_CONTROL_RETRY_H
#define LIBLTTNG_UST_CONTROL_RETRY_H

#include <stdbool.h>

/* Has the thread call `catch_up` soon, in a descriptor table of its own. */
void retry_start(void (*catch_up)(void));

/* For `catch_up`: waits until the socket has input. False if the thread must end first. */
bool retry_await(int fd);

bool retry_is_current(void);

/* Ends the thread for a call that needs the process to have only one, and starts it again. */
void retry_step_aside(void);
void retry_resume(void);

void retry_after_fork_in_child(void);

#endif
