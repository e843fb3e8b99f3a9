/*
 * Private daemons: those that start the programs they trace, and fix their rules beforehand, as
 * `lttng-ust record` does. See lttng_ust_ctl_recv_hello(3).
 *
 * Contract: exported symbols and layouts that LTTng-UST lacks.
 *
 * The daemon listens on an AF_UNIX stream socket, and puts its address and a token in the
 * program's environment. The program then starts no thread and meets no session daemon. It
 * connects whenever it has something to say, and closes the connection afterwards:
 *
 *   lttng_ust_ctl_recv_hello()
 *   if `joining`, which is once for each exec:
 *           lttng_ust_ctl_create_session()
 *           lttng_ust_ctl_send_channel_to_ust(), on a duplicate of the channel's object
 *           lttng_ust_ctl_send_stream_to_ust(), for each stream; threads may share those objects
 *           lttng_ust_ctl_add_context(), for each context
 *           lttng_ust_ctl_create_event(), _set_exclusion(), _set_filter(), _enable(), for each rule
 *           lttng_ust_ctl_start_session()
 *           lttng_ust_ctl_register_final()
 *           lttng_ust_ctl_release_object() with socket -1, and free(), for each object made above
 *   until lttng_ust_ctl_recv_request() gives -EPIPE:
 *           the lttng_ust_ctl_answer_*() call for its type, then lttng_ust_ctl_request_destroy()
 *
 * A channel is declared before its events. Providers that register later, which is most of them,
 * each bring a connection that is not `joining`. So may a forked child, which keeps its parent's
 * buffers, handles and IDs and never joins.
 *
 * Every call blocks. Set SO_RCVTIMEO and SO_SNDTIMEO: they then bound each whole message, and
 * give -EAGAIN. -EPIPE means that the program has closed, -EPROTO that it sent nonsense.
 * Different sockets may be served by different threads.
 */
#ifndef LTTNG_UST_CTL_DAEMON_H
#define LTTNG_UST_CTL_DAEMON_H

#include <lttng/ust-ctl.h>
#include <lttng/ust-schema.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* Addresses to try in turn, separated by ':'. Each is a path, or '@' and an abstract name. */
#define LTTNG_UST_CTL_ADDRESS_VARIABLE "LTTNG_UST_RECORDER"

/* A secret of LTTNG_UST_CTL_TOKEN_LENGTH characters. */
#define LTTNG_UST_CTL_TOKEN_VARIABLE "LTTNG_UST_RECORDER_TOKEN"
#define LTTNG_UST_CTL_TOKEN_LENGTH 32

struct lttng_ust_ctl_hello {
	bool joining;
	/* From the kernel. */
	pid_t pid;
	uid_t uid;
	gid_t gid;
	/* From the program. The names end with a NUL, and may hold any other byte. */
	uint64_t clock_fingerprint; /* compare with lttng_ust_ctl_clock_fingerprint() */
	char clock_name[17];        /* its first 16 bytes */
	char name[17];              /* the process's */
};

/* -EACCES for a wrong token. The kernel's part of `hello` is filled even then. */
int lttng_ust_ctl_recv_hello(int sock, const char *token, struct lttng_ust_ctl_hello *hello);

/* The fingerprint of this process's trace clock. */
uint64_t lttng_ust_ctl_clock_fingerprint(void);

/* Objects for a channel and its streams, with no trip through a socket. Release, then free(). */
int lttng_ust_ctl_create_channel_data(struct lttng_ust_ctl_consumer_channel *channel,
				      struct lttng_ust_abi_object_data **object);
int lttng_ust_ctl_create_stream_data(struct lttng_ust_ctl_consumer_stream *stream,
				     struct lttng_ust_abi_object_data **object);

/* Says that no more commands will come. With `want_names`, requests for names will. */
int lttng_ust_ctl_register_final(int sock, bool want_names);

enum lttng_ust_ctl_request_type {
	/* A channel's contexts, in the order in which they precede each payload. */
	LTTNG_UST_CTL_REQUEST_CHANNEL,
	/* Events that a rule matches. Several processes may declare the same one. */
	LTTNG_UST_CTL_REQUEST_EVENTS,
	/* Names of events, matched or not, that the process has not yet told. */
	LTTNG_UST_CTL_REQUEST_NAMES
};

/* `count` is the length of the one array that the type uses. All of it goes with the request. */
struct lttng_ust_ctl_request {
	enum lttng_ust_ctl_request_type type;
	int session, channel; /* handles; -1 for names */
	size_t count;
	/*
	 * Integers, arrays and LTTNG_UST_KIND_DYNAMIC, with distinct names. Those are identifiers,
	 * except that a dynamic one is "$app.PROVIDER:NAME", of identifier characters and dots.
	 */
	const struct lttng_ust_schema_field *contexts;
	/* Within the limits of <lttng/ust-schema.h>, with structs and hidden fields. */
	const struct lttng_ust_schema_event *const *events;
	/* Any bytes, at most LTTNG_UST_MAX_NAME_LENGTH. */
	const char *const *names;
};

int lttng_ust_ctl_recv_request(int sock, struct lttng_ust_ctl_request **request);
void lttng_ust_ctl_request_destroy(struct lttng_ust_ctl_request *request);

enum lttng_ust_ctl_event_header {
	LTTNG_UST_CTL_EVENT_HEADER_LARGE,   /* as lttng-sessiond declares it */
	LTTNG_UST_CTL_EVENT_HEADER_RECORDER /* 4 bytes for IDs 8 to 127, else a heartbeat header */
};

/* `result` is 0, or a negative errno that refuses the channel. */
int lttng_ust_ctl_answer_channel(int sock, enum lttng_ust_ctl_event_header header, int result);

/* For each event an ID, or a negative errno: its occurrences are then counted as lost. */
int lttng_ust_ctl_answer_events(int sock, const int64_t *ids, size_t count);

/* Without `want_more`, that process tells no more names. */
int lttng_ust_ctl_answer_names(int sock, bool want_more);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
