/* The one list of what happens around fork(). */
#ifndef LIBLTTNG_UST_PROCESS_FORK_H
#define LIBLTTNG_UST_PROCESS_FORK_H

void fork_init(void);

#endif
