/*
 * A hidden file in the recorder's traces, which tells threads' names as they change, and which
 * event IDs were given to programs in other PID namespaces.
 */
#ifndef CLI_TRACE_NAMES_H
#define CLI_TRACE_NAMES_H

#include "cli/base/text.h"

#define NAMES_FILE ".names"
#define NAME_SIZE 16
#define NAMES_MAX_CHANGES 1000000

struct thread_id {
	uint64_t pid_ns; /* 0 for the recorder's own */
	int64_t pid;
	int64_t tid;
};

struct name_change {
	struct thread_id thread;
	uint64_t time; /* on the trace's clock */
	char name[NAME_SIZE];
};

struct foreign_event {
	uint64_t id;
	uint64_t pid_ns;
};

/* Starts as zeros. */
struct names {
	struct name_change *changes; /* by thread, then by time */
	size_t count;
	struct foreign_event *events; /* by ID */
	size_t event_count;
	long read_off; /* of the first line that has not been read */
};

/* Each adds a line of the file. */
void names_add_change(struct text *out, const struct name_change *change);
void names_add_foreign_event(struct text *out, struct foreign_event event);

/* Reads the lines that are new, and passes over what it does not understand. */
void names_load(struct names *names, const char *folder);

/* The same, for a recording that has no folder. */
void names_read_text(struct names *names, char *lines, size_t size);

/* The thread's name at that time, or else its first, or NULL. Tells when it changes next. */
const char *names_find(const struct names *names, struct thread_id thread, uint64_t time,
		       uint64_t *next_time);

uint64_t names_pid_ns_of_event(const struct names *names, uint64_t id);
void names_fini(struct names *names);

#endif
