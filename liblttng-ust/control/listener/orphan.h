/* A process whose main thread calls pthread_exit() ends with its last thread: not one of ours. */
#ifndef LIBLTTNG_UST_CONTROL_LISTENER_ORPHAN_H
#define LIBLTTNG_UST_CONTROL_LISTENER_ORPHAN_H

/* Does nothing unless the calling thread is the main one. */
void orphan_watch_main_thread(void);

#endif
