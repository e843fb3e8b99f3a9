/*
 * The link to a private daemon, such as `lttng-ust record`. The application's own threads do the
 * talking, each time on a connection that ends before they return.
 */
#ifndef LIBLTTNG_UST_CONTROL_RECORDER_H
#define LIBLTTNG_UST_CONTROL_RECORDER_H

void recorder_join(void);
void recorder_events_added(void);
void recorder_after_fork_in_child(void);

#endif
