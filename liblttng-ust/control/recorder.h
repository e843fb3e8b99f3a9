/*
 * Links to private daemons, such as `lttng-ust record`. The application's own threads do the
 * talking, each time on a connection that ends before they return.
 */
#ifndef LIBLTTNG_UST_CONTROL_RECORDER_H
#define LIBLTTNG_UST_CONTROL_RECORDER_H

#include "common/base/compiler.h"
#include "common/base/buffer.h"
#include "common/base/log.h"

struct recorder;

/*
 * Joins the recorder that listens at one of these addresses, which ':' separates. The events that
 * it selects are recorded until the link is closed. Returns 0 or a negative errno.
 */
EXPORT int lttng_ust_private_recorder_open(const char *addresses, const char *token,
					   struct recorder **recorder) MUST_CHECK;

/* Ends the recording and unmaps its buffers. No call may be using the link. */
EXPORT void lttng_ust_private_recorder_close(struct recorder *recorder);

/* The open link that was opened first, among those whose recorder asks for probes; or NULL. */
EXPORT struct recorder *lttng_ust_private_recorder_of_probes(void);

/*
 * Sends a WIRE_ASK_PROBES, with a descriptor unless that is -1. An answer that `is_slow` gets
 * longer than the register timeout. Returns 0 or a negative errno.
 */
EXPORT int lttng_ust_private_recorder_ask(struct recorder *recorder, const struct buffer *question,
					  int fd, bool is_slow, struct buffer *answer) MUST_CHECK;

/*
 * Gives the recorder that the process started under a line like that of a struct log_entry. It
 * takes no lock and no memory.
 */
EXPORT void lttng_ust_private_recorder_tell(const char *line);

/* A connection that the recorder ends when the link should close; or a negative errno. */
EXPORT int lttng_ust_private_recorder_hold(const struct recorder *recorder) MUST_CHECK;

void recorders_init(void);

/* Opens the link that the environment names. False if it names none. */
bool recorders_start(void);
void recorders_events_added(void);
void recorders_after_fork_in_child(void);

#endif
