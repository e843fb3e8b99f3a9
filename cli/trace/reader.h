/* The events and losses of all the streams of some sources, in time order. */
#ifndef CLI_TRACE_READER_H
#define CLI_TRACE_READER_H

#include "cli/trace/source.h"

/* How long to sleep after SOURCE_AGAIN. */
#define READER_WAIT_MS 10

struct reader;

/* Add its sources, which it takes over, and then start it. `name` is for messages. */
struct reader *reader_create(const char *name);
struct catalog *reader_shared_catalog(struct reader *reader);
void reader_add_source(struct reader *reader, struct source *source);
void reader_start(struct reader *reader);

/* For all the traces under some folders, listed up to a NULL. On failure it says why and returns
 * NULL. */
struct reader *reader_open(char *const *paths);

/* Whether it names a session daemon's live session, as net://... does. */
bool reader_is_address(const char *path);

/* As reader_open(), also for such an address. The records end only when their recording does. */
struct reader *reader_follow(char *const *paths);

/* Waits until the first record has come, or none will. */
void reader_await_origin(struct reader *reader);

/* Accepts NULL. */
void reader_close(struct reader *reader);

/* It only grows. */
const struct catalog *reader_catalog(const struct reader *reader);

/* Those seen so far. */
const struct threads *reader_threads(const struct reader *reader);

/* The time of the first record, from which relative times count. */
int64_t reader_origin_ns(const struct reader *reader);

/*
 * Before the first record is taken: lets the sources pass over what lies before that time, as far
 * as it has no bearing on threads' names and on spans that pair by their names. Ordinals then
 * differ from those of other readings.
 */
void reader_seek(struct reader *reader, int64_t time_ns);

/* From now on, a long read shows how far it is, if standard error is a terminal. */
void reader_show_progress(struct reader *reader);
void reader_hide_progress(struct reader *reader);

/* Sets `*record` with SOURCE_RECORD. A new type is announced before its first event. */
enum source_step reader_step(struct reader *reader, const struct record **record);

/* Waits for the next record. NULL at the end. */
const struct record *reader_next(struct reader *reader);

/* Removes the progress line, and says if the trace was empty or damaged. False for damage. */
bool reader_finish(struct reader *reader);

/* A difference that cannot overflow, whatever times a damaged trace holds. */
static inline int64_t elapsed_ns(int64_t from_ns, int64_t to_ns)
{
	return (int64_t)((uint64_t)to_ns - (uint64_t)from_ns);
}

#endif
