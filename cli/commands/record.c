/* lttng-ust record: a private session daemon and consumer, for one command. */
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "cli/attach/attach.h"
#include "cli/base/figure.h"
#include "cli/base/message.h"
#include "cli/commands/commands.h"
#include "cli/loader/libraries.h"
#include "cli/record/launch.h"
#include "cli/record/outlet.h"
#include "cli/record/replace.h"
#include "cli/record/session.h"
#include "cli/record/status.h"
#include "cli/record/summary.h"

struct recording {
	const struct options *options;
	struct launch launch;
	struct attach *attach; /* or NULL, for a command */
	struct trace_clock clock;
	struct replacement replacement;
	struct outlet outlet;
	struct session session;
};

static bool prepare_environment(struct recording *recording)
{
	const struct options *options = recording->options;
	char *folder = libraries_folder();
	const bool ready =
		launch_prepare(&recording->launch, options->snapshot) &&
		clock_adopt(&recording->clock, options->clock, folder) &&
		(options->pid_count
			 ? (recording->attach =
				    attach_create(options, recording->launch.signal_fd)) != NULL
			 : libraries_arrange(options->command[0], folder, &options->preloads,
					     options->probes.count ? LIBRARIES_FOR_PROBES
								   : LIBRARIES_FOR_RECORDING));

	free(folder);
	return ready;
}

static void take_snapshot(struct recording *recording)
{
	const uint64_t before = buffers_totals(recording->session.service.buffers).events;
	uint64_t count;

	buffers_snapshot(recording->session.service.buffers);
	count = buffers_totals(recording->session.service.buffers).events - before;
	if (!recording->options->quiet)
		cli_message("snapshot: %s event%s written to %s", grouped(count).text,
			    plural(count), recording->outlet.trace.path);
}

static void follow_command(struct recording *recording)
{
	const struct options *options = recording->options;
	enum launch_news news;
	struct status status;

	status_init(&status, options);
	do {
		status_update(&status, recording->session.service.buffers, recording->outlet.sink);
		news = launch_wait(&recording->launch, status.is_enabled ? STATUS_PERIOD_MS : -1);
		if (news != LAUNCH_NO_NEWS)
			status_hide(&status);
		if (news == LAUNCH_SIGUSR1 || (news == LAUNCH_LEFT_OTHERS && options->snapshot))
			take_snapshot(recording);
		if (news == LAUNCH_LEFT_OTHERS && !options->quiet)
			cli_message(
				"%s has ended; waiting for the processes that it started (Ctrl-C "
				"ends the wait)",
				options->command[0]);
		if (news == LAUNCH_SUSPEND)
			launch_suspend(&recording->launch);
	} while (news != LAUNCH_ALL_ENDED && news != LAUNCH_WAIT_ABANDONED);
	if (news == LAUNCH_WAIT_ABANDONED)
		cli_message("no longer waiting; the remaining processes run on unrecorded");
}

static void follow_attached(struct recording *recording)
{
	enum attach_news news;
	struct status status;

	status_init(&status, recording->options);
	do {
		status_update(&status, recording->session.service.buffers, recording->outlet.sink);
		news = attach_wait(recording->attach, status.is_enabled ? STATUS_PERIOD_MS : -1);
		if (news != ATTACH_NO_NEWS)
			status_hide(&status);
		if (news == ATTACH_SIGUSR1)
			take_snapshot(recording);
		if (news == ATTACH_SUSPEND)
			launch_suspend(&recording->launch);
	} while (news != ATTACH_OVER);
	attach_finish(recording->attach);
}

/* Returns 0, or the exit status after printing the cause. */
static int start(struct recording *recording)
{
	struct service *service = &recording->session.service;
	const char *addresses = server_addresses(recording->session.server);

	if (recording->attach)
		return attach_start(recording->attach, service, addresses) ? 0 : RECORD_FAILED;
	recording->launch.keeps_stdout = recording->options->live;
	return launch_start(&recording->launch, recording->options->command, addresses,
			    service->token);
}

static int conclude(struct recording *recording, struct totals *totals)
{
	const int wait_status = recording->launch.wait_status;
	const struct service *service = &recording->session.service;
	bool is_strict;

	outlet_close(&recording->outlet, recording->launch.signal_fd,
		     summary_has_uncounted(service, totals), totals);
	if (WIFSIGNALED(wait_status) && !recording->options->quiet)
		cli_message("%s was ended by signal %d (%s)", recording->options->command[0],
			    WTERMSIG(wait_status), strsignal(WTERMSIG(wait_status)));
	is_strict = summary_print(service, totals, &recording->outlet);
	clock_report(&recording->clock, totals->doubtful, totals->last_time);
	return launch_exit_status(&recording->launch)
		       ?: (sink_last(recording->outlet.sink)->write_error ? RECORD_FAILED
			   : is_strict                                    ? 0
									  : RECORD_NOT_STRICT);
}

/* Returns the exit status. Unless the command starts, it leaves no trace behind. */
static int run(struct recording *recording)
{
	const struct options *options = recording->options;
	struct session *session = &recording->session;
	int failure = RECORD_FAILED;
	struct totals totals;

	if (!prepare_environment(recording) ||
	    (options->output &&
	     !replacement_begin(&recording->replacement, options->output, options->force)))
		return RECORD_FAILED;
	if (!outlet_open(&recording->outlet, options))
		return RECORD_FAILED;
	if (session_start(session, options, &recording->clock, recording->outlet.sink,
			  recording->attach ? attach_admits : launch_admits)) {
		failure = start(recording);
		if (!failure) {
			replacement_end(&recording->replacement, false);
			(recording->attach ? follow_attached : follow_command)(recording);
		}
		totals = session_finish(session);
	}
	if (failure)
		outlet_remove(&recording->outlet);
	return failure ?: conclude(recording, &totals);
}

int command_record(int argc, char **argv)
{
	static struct recording recording; /* much of it lives as long as the process */
	int status;

	out_of_memory_status = RECORD_FAILED;
	recording.options = record_options_parse(argc, argv, &status);
	if (recording.options)
		status = run(&recording);
	/* An earlier trace that is still aside stays, since no recording began. */
	replacement_end(&recording.replacement, true);
	launch_share_fate(&recording.launch);
	return status;
}
