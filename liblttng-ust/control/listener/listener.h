/*
 * The two threads that stand between the application and session daemons, and what they share.
 *
 * The watcher (watcher.c) sleeps on futexes: the bell, and the daemons' beacons. It decides when
 * a daemon is worth a try. The server (server.c) sleeps on sockets and owns the links; the watcher
 * starts it at the first try, and wakes it through an eventfd. They share a descriptor table that
 * is not the application's.
 */
#ifndef LIBLTTNG_UST_CONTROL_LISTENER_LISTENER_H
#define LIBLTTNG_UST_CONTROL_LISTENER_LISTENER_H

#include "liblttng-ust/control/link/link.h"
#include "liblttng-ust/control/listener/endpoint.h"
#include "liblttng-ust/own/thread.h"

struct daemon {
	char socket_path[SETTINGS_ADDRESS_BYTES]; /* empty if there is none */
	struct link link;
	bool is_returning; /* it was registered, and is registering again */
};

/* The members from `to_try` on are atomic. A mask has a bit for each daemon. */
struct listener {
	struct daemon daemons[DAEMON_COUNT];
	struct own_thread watcher, server;
	int server_wake_fd;
	bool is_child; /* of a fork() that has just happened */

	uint32_t to_try;    /* mask: the watcher sets, the server takes */
	uint32_t connected; /* mask: the server's */
	uint32_t unsettled; /* mask: daemons that a starting application waits for */
	/* Application threads count the times they add events; the server follows. */
	uint32_t additions, additions_served;
	bool is_busy;      /* the server is not asleep */
	bool is_overdue;   /* it has let a wait run out since it last slept */
	bool has_given_up; /* the application no longer waits for `unsettled` */
	bool must_stop;
};

extern struct listener listener;

#define LISTENER_GET(member) __atomic_load_n(&listener.member, __ATOMIC_SEQ_CST)
#define LISTENER_SET(member, value) __atomic_store_n(&listener.member, value, __ATOMIC_SEQ_CST)

/* Whether something is at the daemon's address. It may be left from one that was killed. */
bool listener_sees_socket(enum daemon_idx idx);

/* Lets a starting application go on, as far as these daemons are concerned. */
void listener_settle(uint32_t mask);

/* Not from a thread whose seccomp filter, which they would inherit, could kill them. */
bool listener_may_start_threads(void);

unsigned int listener_thread_count(void);

void watcher_run(void);
void server_run(void);

#endif
