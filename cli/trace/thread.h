/* The processes and threads that a trace's events come from, and their names. */
#ifndef CLI_TRACE_THREAD_H
#define CLI_TRACE_THREAD_H

#include <urcu/list.h>

#include "cli/trace/catalog.h"
#include "cli/base/map.h"

#define THREAD_NAME_SIZE 32

struct thread;

struct process {
	int64_t pid;
	char name[THREAD_NAME_SIZE];
	bool is_named_by_main_thread;
	struct thread *threads;
};

struct thread {
	struct process *process;
	struct thread *next; /* of the same process */
	size_t idx;          /* in order of appearance */
	int64_t tid;
	char name[THREAD_NAME_SIZE]; /* from the procname context, or empty */
	struct cds_list_head spans;  /* those that are open, outermost first */
	size_t depth;                /* their number */
};

struct threads {
	struct map processes;
	struct map threads;
};

void threads_init(struct threads *threads);
void threads_fini(struct threads *threads);

/* The thread that an event's context names. `likely` is a guess, or NULL. */
struct thread *threads_identify(struct threads *threads, const struct channel_type *channel,
				struct value context, struct thread *likely);

/* Takes a name from the state dump. */
void thread_name_process(struct thread *thread, struct value name);

/* May be empty. */
const char *thread_name(const struct thread *thread);

#endif
