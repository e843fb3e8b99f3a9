#include "cli/trace/thread.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

/* In a trace that is still being written, a new name is noticed within this much of its time. */
#define RELOAD_PERIOD_NS 200000

void threads_init(struct threads *threads, const struct catalog *catalog)
{
	*threads = (struct threads){.catalog = catalog,
				    .processes = {.record_size = sizeof(struct process)},
				    .threads = {.record_size = sizeof(struct thread)}};
}

void threads_fini(struct threads *threads)
{
	map_fini(&threads->threads);
	map_fini(&threads->processes);
	map_fini(&threads->pids);
}

static void set_name(char name[THREAD_NAME_SIZE], const char *text)
{
	size_t length = strnlen(text, THREAD_NAME_SIZE - 1);

	memcpy(name, text, length);
	name[length] = '\0';
}

static struct process *find_process(struct threads *threads, const struct event_type *type,
				    struct thread_id id)
{
	const struct channel_type *channel = type->channel;
	const uint64_t key[] = {channel->realm_idx, id.pid_ns, id.pid};
	struct process *process = map_find(&threads->processes, key, sizeof(key));

	if (process)
		return process;
	process = map_add(&threads->processes, key, sizeof(key));
	*process =
		(struct process){.pid = id.pid,
				 .realm_idx = channel->realm_idx,
				 .pid_ns = id.pid_ns,
				 .idx = threads->processes.count - 1,
				 .host = threads->catalog->has_several_hosts ? channel->host : NULL,
				 .is_foreign = type->pid_ns,
				 .has_namesake = map_find(&threads->pids, &id.pid, sizeof(id.pid))};
	if (!process->has_namesake)
		map_add(&threads->pids, &id.pid, sizeof(id.pid));
	set_name(process->name, channel->program ?: "");
	return process;
}

struct thread *threads_find(struct threads *threads, const struct event_type *type,
			    struct thread_id id)
{
	const uint64_t key[] = {type->channel->realm_idx, id.pid_ns, id.pid, id.tid};
	struct thread *thread = map_find(&threads->threads, key, sizeof(key));
	struct process *process;

	if (thread)
		return thread;
	process = find_process(threads, type, id);
	thread = map_add(&threads->threads, key, sizeof(key));
	*thread = (struct thread){.process = process,
				  .next = process->threads,
				  .idx = threads->threads.count - 1,
				  .tid = id.tid,
				  .rename_ns = INT64_MIN};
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

/* Lowers `rename_ns` to the time of the next change. */
static const char *name_at(const struct channel_type *channel, struct thread_id id, int64_t time_ns,
			   int64_t *rename_ns)
{
	const uint64_t since_ns = (uint64_t)time_ns - channel->clock.offset_ns;
	/* The clock's last cycle that is not after that time. */
	const uint64_t time =
		(((unsigned __int128)since_ns + 1) * channel->clock.hertz - 1) / NS_PER_S;
	uint64_t next_time;
	const char *name = names_find(channel->names, id, time, &next_time);

	if (next_time != UINT64_MAX)
		*rename_ns = MIN(*rename_ns, channel_time_ns(channel, next_time));
	/* The kernel cuts names short. */
	if (name && strlen(name) == NAME_SIZE - 1 && channel->program &&
	    after_prefix(channel->program, name))
		return channel->program;
	return name;
}

static void look_up_name(struct thread *thread, const struct channel_type *channel, int64_t time_ns)
{
	struct process *process = thread->process;
	struct thread_id id = {process->pid_ns, process->pid, process->pid};
	const char *name = name_at(channel, id, time_ns, &thread->rename_ns);

	/* A context gives the recorder's own namespace a number too. */
	if (!name && id.pid_ns && !process->is_foreign) {
		id.pid_ns = 0;
		name = name_at(channel, id, time_ns, &thread->rename_ns);
	}
	if (name) {
		set_name(process->name, name);
		process->is_named_by_main_thread = true;
	}
	id.tid = thread->tid;
	name = name_at(channel, id, time_ns, &thread->rename_ns);
	if (name)
		set_name(thread->name, strcmp(name, process->name) != 0 ? name : "");
}

void threads_rename(const struct threads *threads, struct thread *thread,
		    const struct channel_type *channel, struct value context, int64_t time_ns)
{
	thread->rename_ns = INT64_MAX;
	if (channel->procname_idx >= 0) {
		name_thread(thread, value_member(context, channel->procname_idx));
		return;
	}
	if (!channel->names)
		return;
	if (threads->catalog->may_grow && time_ns < INT64_MAX - RELOAD_PERIOD_NS) {
		names_load(channel->names, channel->folder);
		thread->rename_ns = time_ns + RELOAD_PERIOD_NS;
	}
	look_up_name(thread, channel, time_ns);
}

void thread_name_process(struct thread *thread, struct value name)
{
	struct process *process = thread->process;
	size_t length;

	/* Without an ID, the name may be any process's. */
	if (!process->is_named_by_main_thread && process->pid != ID_UNKNOWN)
		set_name(process->name, value_string(name, &length));
}

void process_add_place(struct text *out, const struct process *process)
{
	if (process->host) {
		text_add(out, "@");
		text_add_escaped(out, process->host, ESCAPE_BARE);
	}
	if (process->is_foreign)
		text_printf(out, "@pid:[%" PRIu64 "]", process->pid_ns);
}

void process_add_json_place(struct text *out, const struct process *process)
{
	if (process->host) {
		text_add(out, ",\"host\":");
		text_add_escaped(out, process->host, ESCAPE_JSON);
	}
	if (process->is_foreign)
		text_printf(out, ",\"pid_ns\":%" PRIu64, process->pid_ns);
}

static void add_id(struct text *out, const char *key, int64_t id)
{
	text_add(out, key);
	if (id == ID_UNKNOWN)
		text_add(out, "null");
	else
		text_add_signed(out, id);
}

void thread_add_json(struct text *out, const struct thread *thread)
{
	add_id(out, "\"pid\":", thread->process->pid);
	add_id(out, ",\"tid\":", thread->tid);
	process_add_json_place(out, thread->process);
}
