/* The processes and threads that a trace's events come from, and their names. */
#ifndef CLI_TRACE_THREAD_H
#define CLI_TRACE_THREAD_H

#include "cli/base/map.h"
#include "cli/trace/catalog.h"

#define THREAD_NAME_SIZE 32

struct thread;

/* Equal IDs are one process only within one realm and one PID namespace. */
struct process {
	int64_t pid;
	size_t realm_idx;
	uint64_t pid_ns;   /* or 0 if it is not told */
	size_t idx;        /* in order of appearance */
	const char *host;  /* NULL unless the traces are from several */
	bool is_foreign;   /* it is not in its recorder's PID namespace */
	bool has_namesake; /* an earlier process has its ID */
	char name[THREAD_NAME_SIZE];
	bool is_named_by_main_thread;
	struct thread *threads;
};

struct thread {
	struct process *process;
	struct thread *next; /* of the same process */
	size_t idx;          /* in order of appearance */
	int64_t tid;
	int64_t rename_ns;           /* when to look for its name again */
	char name[THREAD_NAME_SIZE]; /* empty if it goes by its process's */
};

struct threads {
	const struct catalog *catalog;
	struct map processes;
	struct map threads;
	struct map pids;
};

void threads_init(struct threads *threads, const struct catalog *catalog);
void threads_fini(struct threads *threads);

struct thread *threads_find(struct threads *threads, const struct event_type *type,
			    struct thread_id id);
void threads_rename(const struct threads *threads, struct thread *thread,
		    const struct channel_type *channel, struct value context, int64_t time_ns);

/* The thread that an event's context names. `guess` may be NULL. */
static inline struct thread *threads_identify(struct threads *threads,
					      const struct event_type *type, struct value context,
					      int64_t time_ns, struct thread *guess)
{
	const struct channel_type *channel = type->channel;
	struct thread_id id = {type->pid_ns, channel->pid, ID_UNKNOWN};
	struct thread *thread = guess;

	if (channel->pid_idx >= 0)
		id.pid = value_integer(value_member(context, channel->pid_idx));
	if (channel->tid_idx >= 0)
		id.tid = value_integer(value_member(context, channel->tid_idx));
	if (unlikely(channel->pid_ns_idx >= 0))
		id.pid_ns = value_integer(value_member(context, channel->pid_ns_idx));
	if (unlikely(!thread || thread->tid != id.tid || thread->process->pid != id.pid ||
		     thread->process->pid_ns != id.pid_ns ||
		     thread->process->realm_idx != channel->realm_idx))
		thread = threads_find(threads, type, id);
	/* The context of a switch has no name in it. */
	if (unlikely(time_ns >= thread->rename_ns || channel->procname_idx >= 0) &&
	    !type->switching)
		threads_rename(threads, thread, channel, context, time_ns);
	return thread;
}

/* Takes a name from the state dump. */
void thread_name_process(struct thread *thread, struct value name);

/* May be empty. It has room for THREAD_NAME_SIZE bytes. */
static inline const char *thread_name(const struct thread *thread)
{
	return thread->name[0] ? thread->name : thread->process->name;
}

/* Adds what tells the process from others with its ID, if anything: "@web1", "@pid:[4026532201]".
 */
void process_add_place(struct text *out, const struct process *process);

/* `"pid":1,"tid":2`, and the keys for its place. */
void thread_add_json(struct text *out, const struct thread *thread);

/* Only those keys, each after a comma. */
void process_add_json_place(struct text *out, const struct process *process);

#endif
