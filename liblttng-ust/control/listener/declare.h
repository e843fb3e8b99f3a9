/* Declaring channels and events to a session daemon, on the link's request socket. */
#ifndef LIBLTTNG_UST_CONTROL_LISTENER_DECLARE_H
#define LIBLTTNG_UST_CONTROL_LISTENER_DECLARE_H

#include "liblttng-ust/session/session.h"

/*
 * How long the listener waits for a daemon that makes no progress. It is less than the 5 s that
 * the other daemon, meanwhile, waits for the listener.
 */
#define DAEMON_PATIENCE_MS 4000

extern const struct owner_ops declare_ops;

#endif
