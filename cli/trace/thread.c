#include "cli/trace/thread.h"

#include <stdio.h>
#include <string.h>

void threads_init(struct threads *threads)
{
	*threads = (struct threads){{.record_size = sizeof(struct process)},
				    {.record_size = sizeof(struct thread)}};
}

void threads_fini(struct threads *threads)
{
	map_fini(&threads->threads);
	map_fini(&threads->processes);
}

static void set_name(char name[THREAD_NAME_SIZE], const char *text)
{
	size_t length = strnlen(text, THREAD_NAME_SIZE - 1);

	memcpy(name, text, length);
	name[length] = '\0';
}

static struct thread *find_thread(struct threads *threads, const struct channel_type *channel,
				  int64_t pid, int64_t tid)
{
	const int64_t key[] = {pid, tid};
	struct thread *thread = map_find(&threads->threads, key, sizeof(key));
	struct process *process;

	if (thread)
		return thread;
	process = map_find(&threads->processes, &pid, sizeof(pid));
	if (!process) {
		process = map_add(&threads->processes, &pid, sizeof(pid));
		process->pid = pid;
		set_name(process->name, channel->program ? channel->program : "");
	}
	thread = map_add(&threads->threads, key, sizeof(key));
	thread->process = process;
	thread->next = process->threads;
	thread->idx = threads->threads.count - 1;
	thread->tid = tid;
	CDS_INIT_LIST_HEAD(&thread->spans);
	process->threads = thread;
	return thread;
}

static void name_thread(struct thread *thread, struct value name)
{
	struct process *process = thread->process;
	size_t length;
	const char *text = value_string(name, &length);

	if (!strcmp(thread->name, text))
		return;
	set_name(thread->name, text);
	if (thread->tid == process->pid || thread->tid == ID_UNKNOWN) {
		set_name(process->name, text);
		process->is_named_by_main_thread = true;
	} else if (!process->name[0]) {
		set_name(process->name, text);
	}
}

struct thread *threads_identify(struct threads *threads, const struct channel_type *channel,
				struct value context, struct thread *likely)
{
	int64_t pid = channel->pid_idx < 0 ? channel->pid
					   : value_integer(value_member(context, channel->pid_idx));
	int64_t tid = channel->tid_idx < 0 ? ID_UNKNOWN
					   : value_integer(value_member(context, channel->tid_idx));
	struct thread *thread = likely && likely->tid == tid && likely->process->pid == pid
					? likely
					: find_thread(threads, channel, pid, tid);

	if (channel->procname_idx >= 0)
		name_thread(thread, value_member(context, channel->procname_idx));
	return thread;
}

void thread_name_process(struct thread *thread, struct value name)
{
	struct process *process = thread->process;
	size_t length;

	/* Without an ID, the name may be any process's. */
	if (!process->is_named_by_main_thread && process->pid != ID_UNKNOWN)
		set_name(process->name, value_string(name, &length));
}

const char *thread_name(const struct thread *thread)
{
	return thread->name[0] ? thread->name : thread->process->name;
}
