#include "cli/attach/attach.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "cli/attach/borrow.h"
#include "cli/attach/holds.h"
#include "cli/attach/proc.h"
#include "cli/base/figure.h"
#include "cli/base/message.h"
#include "cli/loader/libraries.h"
#include "common/base/ancestry.h"
#include "common/base/libraries.h"
#include "common/base/monotonic.h"

#define POLL_MS 2
#define SILENCE_MS 5000  /* with no sign of an agent that should be starting */
#define LEAVING_MS 10000 /* for the agents to take everything out */
#define HEIR_MS 200      /* for the child of a process that forked and ended */
#define MAX_GENERATIONS 4096

struct member {
	struct target target;
	bool is_named;    /* by -p. The others are descendants, and may fail. */
	uint64_t mailbox; /* while its agent is starting */
	int64_t seen_ms;
	bool was_held;
};

struct attach {
	const struct options *options;
	struct service *service;
	char *library;
	int signal_fd;
	struct pids pids;       /* of the members */
	struct member *members; /* in the same order */
	size_t count;
	struct holds holds;
	int64_t end_ms;
	int64_t last_held_ms;
};

static struct attach the_attach;

static bool add_member(struct attach *attach, pid_t pid, bool is_named)
{
	struct member member = {.is_named = is_named};
	const bool is_open = target_open(&member.target, pid, attach->library);

	if (!is_open && is_named)
		target_explain(&member.target);
	APPEND(attach->members, attach->count, member);
	return is_open;
}

struct attach *attach_create(const struct options *options, int signal_fd)
{
	struct attach *attach = &the_attach;
	char *folder = libraries_folder();
	bool are_open = true;

	*attach = (struct attach){.options = options,
				  .library = format("%s/" PROBE_LIBRARY, folder),
				  .signal_fd = signal_fd};
	free(folder);
	if (!holds_init(&attach->holds)) {
		cli_message("cannot prepare to attach: %m");
		return NULL;
	}
	for (size_t i = 0; i < options->pid_count; i++)
		pids_add(&attach->pids, options->pids[i]);
	for (size_t i = 0; i < attach->pids.count; i++)
		are_open &= add_member(attach, attach->pids.items[i], true);
	return are_open ? attach : NULL;
}

/* A peer also needs the token. Root follows the processes of other users that it was asked for. */
bool attach_admits(const struct ucred *peer)
{
	const struct options *options = the_attach.options;
	struct ancestry process = {.parent = peer->pid};

	if (peer->uid == geteuid())
		return true;
	for (int i = 0; !geteuid() && i < MAX_GENERATIONS && process.parent > 0; i++) {
		for (size_t j = 0; j < options->pid_count; j++) {
			if (options->pids[j] == process.parent ||
			    (!i && proc_status(options->pids[j], "Uid", 1, 10) == peer->uid))
				return true;
		}
		if (!ancestry_read(process.parent, &process))
			break;
	}
	return false;
}

static void take_hold(int sock, pid_t pid)
{
	holds_add(&the_attach.holds, sock, pid);
}

/* In another network namespace, only the socket that is a file can be reached. */
static bool check_reach(struct target *target, const char *addresses)
{
	const char *path = strchr(addresses, '/');
	char *inside = format("root%s", path ?: "");
	const bool can_reach = proc_shares(target->pid, "ns/net", "/proc/self/ns/net") ||
			       (path && proc_shares(target->pid, inside, path));

	free(inside);
	return can_reach ||
	       target_refuse(target,
			     format("it has a network of its own, and cannot see our socket"),
			     "set TMPDIR to a folder that both see at the same path");
}

static void start_agent(struct attach *attach, struct member *member, const char *addresses)
{
	struct mailbox mailbox = {.name = AGENT_THREAD_NAME, .entry = AGENT_ENTRY};
	struct target *target = &member->target;

	if (target->problem || !check_reach(target, addresses))
		return;
	if (strlen(attach->library) >= sizeof(mailbox.library)) {
		target_refuse(target,
			      format("the path of our libraries is longer than %zu bytes",
				     sizeof(mailbox.library) - 1),
			      "install them under a shorter one");
		return;
	}
	if (attach->service->sched && !sched_follow(attach->service->sched, target->pid)) {
		target_refuse(target, format("its context switches cannot be recorded"),
			      "leave out --sched");
		return;
	}
	stpcpy(mailbox.library, attach->library);
	stpcpy(mailbox.token, attach->service->token);
	snprintf(mailbox.addresses, sizeof(mailbox.addresses), "%s", addresses);
	member->mailbox = borrow_start_agent(target, &mailbox);
	member->seen_ms = monotonic_ms();
}

static char *read_problem(const struct space *space, uint64_t address)
{
	char text[512] = "";

	for (size_t i = 0; i + 1 < sizeof(text) && space_read(space, address + i, &text[i], 1);
	     i++) {
		if (!text[i])
			break;
	}
	return format("%s", text);
}

/* Clears `mailbox` once the agent is in place, or has failed. */
static void check_agent(const struct attach *attach, struct member *member)
{
	static const char advice[] = "start it under `lttng-ust record` instead";
	struct target *target = &member->target;
	struct mailbox mailbox;

	member->was_held = holds_have(&attach->holds, target->pid);
	if (member->was_held) {
		member->mailbox = 0;
		return;
	}
	if (space_read(&target->space, member->mailbox, &mailbox, sizeof(mailbox))) {
		member->seen_ms = monotonic_ms();
		if (mailbox.problem)
			target_refuse(target, read_problem(&target->space, mailbox.problem),
				      advice);
		else if (mailbox.thread_error)
			target_refuse(target,
				      format("it cannot start a thread: %s",
					     strerror((int)mailbox.thread_error)),
				      "raise its limits on processes and memory");
	} else if (!space_read(&target->space, target->libc->base, &mailbox, 1)) {
		target_refuse(target, format("it ended, or ran another program, meanwhile"),
			      advice);
	} else if (monotonic_ms() - member->seen_ms > SILENCE_MS) {
		target_refuse(target, format("it could not map memory for the tracer"),
			      "raise its limits on memory");
	}
	if (target->problem)
		member->mailbox = 0;
}

static enum attach_news read_signal(const struct attach *attach)
{
	struct signalfd_siginfo info;

	if (read(attach->signal_fd, &info, sizeof(info)) < 0)
		return ATTACH_NO_NEWS;
	switch (info.ssi_signo) {
	case SIGUSR1:
		return attach->options->snapshot ? ATTACH_SIGUSR1 : ATTACH_NO_NEWS;
	case SIGTSTP:
		return ATTACH_SUSPEND;
	case SIGINT:
	case SIGTERM:
	case SIGHUP:
	case SIGQUIT:
	case SIGALRM:
		return ATTACH_OVER;
	default:
		return ATTACH_NO_NEWS;
	}
}

static bool report_failure(const struct attach *attach, const struct member *member)
{
	const struct target *target = &member->target;
	const char state = proc_state(target->pid);

	if (target->problem && member->is_named)
		target_explain(target);
	else if (target->problem && state && state != 'Z')
		problems_add_process(attach->service->problems, target->pid, target->name, "%s; %s",
				     target->problem, target->advice);
	return target->problem && member->is_named;
}

/* For the members from `first` on. False if one that was named failed. */
static bool start_members(struct attach *attach, size_t first, const char *addresses)
{
	bool has_failed = false;

	for (size_t i = first; i < attach->count; i++)
		start_agent(attach, &attach->members[i], addresses);
	for (size_t i = first; i < attach->count && attach->end_ms;) {
		if (holds_poll(&attach->holds, attach->signal_fd, POLL_MS) &&
		    read_signal(attach) == ATTACH_OVER)
			attach->end_ms = 0;
		for (size_t j = i; j < attach->count; j++) {
			if (attach->members[j].mailbox)
				check_agent(attach, &attach->members[j]);
		}
		for (; i < attach->count && !attach->members[i].mailbox; i++) {
			has_failed |= report_failure(attach, &attach->members[i]);
			space_close(&attach->members[i].target.space);
		}
	}
	return !has_failed;
}

/* Its agent may instead be that of an earlier recorder, on the way out. */
static bool was_forked_attached(struct attach *attach, pid_t pid, int64_t deadline_ms)
{
	while (!holds_have(&attach->holds, pid) && target_has_agent(pid) &&
	       monotonic_ms() < deadline_ms)
		holds_poll(&attach->holds, -1, POLL_MS);
	return holds_have(&attach->holds, pid);
}

/* Those that are forked from now on get their agents by themselves. */
static void start_descendants(struct attach *attach, const char *addresses)
{
	for (size_t known = 0; known < attach->pids.count && attach->end_ms;) {
		const int64_t deadline_ms = monotonic_ms() + SILENCE_MS;
		const size_t first = attach->count;

		known = attach->pids.count;
		proc_add_descendants(&attach->pids);
		for (size_t i = known; i < attach->pids.count; i++) {
			if (!was_forked_attached(attach, attach->pids.items[i], deadline_ms))
				add_member(attach, attach->pids.items[i], false);
		}
		start_members(attach, first, addresses);
		if (attach->count == first)
			break;
	}
}

bool attach_start(struct attach *attach, struct service *service, const char *addresses)
{
	const struct options *options = attach->options;
	size_t count;

	attach->service = service;
	attach->end_ms = INT64_MAX;
	service->take_hold = take_hold;
	if (!start_members(attach, 0, addresses)) {
		attach_finish(attach);
		return false;
	}
	if (options->with_children)
		start_descendants(attach, addresses);
	attach->last_held_ms = monotonic_ms();
	if (attach->end_ms && options->duration_ns)
		attach->end_ms = monotonic_ms() + (options->duration_ns - 1) / 1000000 + 1;
	count = holds_count(&attach->holds);
	if (attach->end_ms && !options->quiet)
		cli_message("attached to %zu process%s; Ctrl-C ends the recording", count,
			    count == 1 ? "" : "es");
	return true;
}

enum attach_news attach_wait(struct attach *attach, int timeout_ms)
{
	const bool is_held = holds_count(&attach->holds);
	const int64_t left_ms =
		MIN(attach->end_ms, is_held ? INT64_MAX : attach->last_held_ms + HEIR_MS) -
		monotonic_ms();
	bool has_signal;

	if (left_ms <= 0)
		return ATTACH_OVER;
	has_signal = holds_poll(&attach->holds, attach->signal_fd,
				(int)MIN(left_ms, timeout_ms < 0 ? INT32_MAX : timeout_ms));
	if (is_held)
		attach->last_held_ms = monotonic_ms();
	return has_signal ? read_signal(attach) : ATTACH_NO_NEWS;
}

/* exec() ends the agent with every other thread. A process that is ending has no program. */
static void report_execs(const struct attach *attach)
{
	for (size_t i = 0; i < attach->count; i++) {
		const struct target *target = &attach->members[i].target;
		char *maps;

		if (!attach->members[i].was_held || holds_have(&attach->holds, target->pid))
			continue;
		maps = proc_text(target->pid, "maps");
		if (*maps && !strstr(maps, "/liblttng-ust-userspace-probe"))
			problems_add_process(
				attach->service->problems, target->pid, target->name,
				"it ran another program, which an attach does not follow; "
				"attach to it again");
		free(maps);
	}
}

void attach_finish(struct attach *attach)
{
	const int64_t deadline_ms = monotonic_ms() + LEAVING_MS;
	size_t count;

	holds_poll(&attach->holds, -1, 0);
	report_execs(attach);
	while ((count = holds_count(&attach->holds)) && monotonic_ms() < deadline_ms) {
		holds_release(&attach->holds);
		if (holds_poll(&attach->holds, attach->signal_fd, 100) &&
		    read_signal(attach) == ATTACH_OVER)
			break;
	}
	if (count)
		cli_message("%zu process%s not yet taken the probes out, and will on running again",
			    count, count == 1 ? " has" : "es have");
}
