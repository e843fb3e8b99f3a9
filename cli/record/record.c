/* lttng-ust record: a private session daemon and consumer, for one command. */
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "cli/commands.h"
#include "cli/message.h"
#include "cli/record/libraries.h"
#include "cli/record/process.h"
#include "cli/record/server.h"
#include "cli/record/status.h"
#include "cli/record/summary.h"

struct recording {
	struct options options;
	struct process process;
	struct trace_clock clock;
	struct trace trace;
	struct catalog catalog;
	struct service service;
	struct buffers *buffers;
};

static bool prepare_environment(struct recording *recording)
{
	struct options *options = &recording->options;
	char *folder = libraries_folder();
	const bool ready =
		process_prepare(&recording->process, options->snapshot) &&
		clock_adopt(&recording->clock, options->clock, options->probes.count > 0, folder) &&
		libraries_arrange(options, folder);

	free(folder);
	return ready;
}

static void take_snapshot(struct recording *recording)
{
	const uint64_t before = buffers_totals(recording->buffers).events;
	uint64_t count;

	buffers_snapshot(recording->buffers);
	count = buffers_totals(recording->buffers).events - before;
	if (!recording->options.quiet)
		cli_message("snapshot: %s event%s written to %s", grouped(count).text,
			    plural(count), recording->trace.path);
}

static void follow_command(struct recording *recording)
{
	const struct options *options = &recording->options;
	enum process_news news;
	struct status status;

	status_init(&status, options);
	do {
		status_update(&status, recording->buffers);
		news = process_wait(&recording->process, status.is_enabled ? STATUS_PERIOD_MS : -1);
		if (news != PROCESS_NO_NEWS)
			status_hide(&status);
		if (news == PROCESS_SIGUSR1 || (news == PROCESS_LEFT_OTHERS && options->snapshot))
			take_snapshot(recording);
		if (news == PROCESS_LEFT_OTHERS && !options->quiet)
			cli_message(
				"%s has ended; waiting for the processes that it started (Ctrl-C "
				"ends the wait)",
				options->command[0]);
		if (news == PROCESS_SUSPEND)
			process_suspend();
	} while (news != PROCESS_ALL_ENDED && news != PROCESS_WAIT_ABANDONED);
	if (news == PROCESS_WAIT_ABANDONED)
		cli_message("no longer waiting; the remaining processes run on unrecorded");
}

static int conclude(const struct recording *recording, const struct totals *totals)
{
	const int wait_status = recording->process.wait_status;

	if (WIFSIGNALED(wait_status) && !recording->options.quiet)
		cli_message("%s was ended by signal %d (%s)", recording->options.command[0],
			    WTERMSIG(wait_status), strsignal(WTERMSIG(wait_status)));
	summary_print(&recording->service, totals);
	return process_exit_status(&recording->process)
		       ?: (recording->trace.write_error ? RECORD_FAILED : 0);
}

/* Returns the exit status. Unless the command starts, it leaves no trace behind. */
static int run(struct recording *recording)
{
	struct rules *rules = rules_create(&recording->options);
	struct server *server;
	struct totals totals;
	int failure;

	recording->service = (struct service){.options = &recording->options,
					      .rules = rules,
					      .buffers = recording->buffers,
					      .catalog = &recording->catalog};
	server = server_start(&recording->service);
	failure = server ? process_start(&recording->process, recording->options.command)
			 : RECORD_FAILED;
	if (!failure)
		follow_command(recording);
	if (server)
		server_stop(server);
	rules_destroy(rules);
	totals = buffers_finish(recording->buffers);
	if (failure)
		trace_remove(&recording->trace);
	return failure ?: conclude(recording, &totals);
}

static int prepare_and_run(struct recording *recording)
{
	const struct options *options = &recording->options;
	struct stream_setup setup = {.trace = &recording->trace};

	if (!prepare_environment(recording) ||
	    !trace_create(&recording->trace, options->output, options->command[0]))
		return RECORD_FAILED;
	if (catalog_init(&recording->catalog, options, &recording->trace, &recording->clock)) {
		setup.layouts = recording->catalog.layouts;
		setup.latest_time = recording->clock.latest_time;
		recording->buffers = buffers_create(options, &setup);
	}
	if (recording->buffers)
		return run(recording);
	trace_remove(&recording->trace);
	return RECORD_FAILED;
}

int command_record(int argc, char **argv)
{
	static struct recording recording; /* much of it lives as long as the process */
	const enum options_result parsed = options_parse(&recording.options, argc, argv);
	int status = parsed == OPTIONS_HELPED ? CLI_OK : CLI_USAGE;

	if (parsed == OPTIONS_RUN)
		status = prepare_and_run(&recording);
	probe_request_fini(&recording.options.probes);
	return status;
}
