#include "cli/record/relay.h"

#include <sys/param.h>
#include <unistd.h>

#include "cli/base/allocate.h"
#include "common/base/monotonic.h"

/* timeout(1) and service managers signal the main process first, and the others right after. */
#define HOLD_MS 50

void relay_hold(struct relay *relay, const struct signalfd_siginfo *info)
{
	APPEND(relay->held, relay->held_count, (struct held_signal){*info, monotonic_ms()});
}

/* Ordinary signals merge while they are pending, so one sighting answers for all that are held. */
static bool take_sighting(struct relay *relay, const struct held_signal *held, sigset_t *answered)
{
	const int number = (int)held->info.ssi_signo;
	struct sighting *sighting = &relay->witness.sightings[number];

	if (sighting->heard_ms < held->arrived_ms - HOLD_MS)
		sighting->count = 0;
	if (sighting->sender != (pid_t)held->info.ssi_pid)
		return false;
	if (!sighting->count)
		return sigismember(answered, number);
	sighting->count--;
	if (number < SIGRTMIN) {
		sighting->count = 0;
		sigaddset(answered, number);
	}
	return true;
}

static bool is_stop(uint32_t number)
{
	return number == SIGTSTP || number == SIGTTIN || number == SIGTTOU;
}

/*
 * SIGCONT erases pending stop signals, and they erase it. So one that went to the job may have
 * erased the witness's copy of an earlier one. Returns how many of the first `count` are left.
 */
static size_t drop_erased(struct relay *relay, size_t count, uint32_t later)
{
	size_t kept = 0;

	for (size_t i = 0; i < count; i++) {
		const uint32_t earlier = relay->held[i].info.ssi_signo;

		if (!(later == SIGCONT ? is_stop(earlier) : is_stop(later) && earlier == SIGCONT))
			relay->held[kept++] = relay->held[i];
	}
	return kept;
}

static void send_to(pid_t target, const struct signalfd_siginfo *info)
{
	if (info->ssi_code == SI_QUEUE && target > 0)
		sigqueue(target, (int)info->ssi_signo,
			 (union sigval){.sival_ptr = (void *)(uintptr_t)info->ssi_ptr});
	else
		kill(target, (int)info->ssi_signo);
}

void relay_pass_on(struct relay *relay, pid_t command)
{
	const int64_t now_ms = monotonic_ms();
	const pid_t group = getpgid(command);
	sigset_t answered;
	size_t kept = 0;

	sigemptyset(&answered);
	for (size_t i = 0; i < relay->held_count; i++) {
		const struct held_signal *held = &relay->held[i];

		if (take_sighting(relay, held, &answered)) {
			sigaddset(&relay->sent_to_job, (int)held->info.ssi_signo);
			kept = drop_erased(relay, kept, held->info.ssi_signo);
			/* Without us, the group that it has founded would be the job. */
			if (group != getpgrp())
				send_to(group == command ? -group : command, &held->info);
		} else if (now_ms - held->arrived_ms >= HOLD_MS) {
			send_to(command, &held->info);
		} else {
			relay->held[kept++] = *held;
		}
	}
	relay->held_count = kept;
}

int relay_timeout_ms(const struct relay *relay, int timeout_ms)
{
	int left_ms;

	if (!relay->held_count)
		return timeout_ms;
	left_ms = (int)MAX(relay->held[0].arrived_ms + HOLD_MS - monotonic_ms(), 0);
	return timeout_ms < 0 ? left_ms : MIN(left_ms, timeout_ms);
}
