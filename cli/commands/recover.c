/* lttng-ust recover: makes each trace under a folder readable again. */
#include <signal.h>

#include "cli/base/message.h"
#include "cli/base/options.h"
#include "cli/base/status.h"
#include "cli/commands/commands.h"
#include "cli/repair/repair.h"
#include "cli/trace/discover.h"

static bool recover(char *path)
{
	struct words folders = {0};
	bool is_sound = discover_traces((char *[]){path, NULL}, &folders), is_changed = false;

	if (!folders.count)
		cli_message("'%s' is not a trace that can be opened; nothing can be recovered",
			    path);
	for (size_t i = 0; i < folders.count; i++) {
		const enum repair_outcome outcome = repair_trace(folders.items[i]);

		is_sound &= outcome != REPAIR_FAILED;
		is_changed |= outcome == REPAIR_DONE;
	}
	if (is_sound)
		cli_message("'%s' %s", path,
			    is_changed ? "is repaired" : "is whole; nothing to repair");
	words_fini(&folders);
	return is_sound;
}

int command_recover(int argc, char **argv)
{
	static const struct command_line line = {
		.synopsis =
			"recover TRACE...\n"
			"Repairs the traces under a folder after their recorder was killed or\n"
			"their machine went down. What is damaged is cut out of each file, and\n"
			"kept in a hidden one, .NAME.cut.",
		.examples = "  lttng-ust recover trace && lttng-ust view trace\n",
		.statuses =
			"0 if every trace opens now, 1 if one cannot be repaired, 2 for bad usage.",
	};
	int status;
	char **traces = options_parse(&line, argc, argv, &status);
	bool is_sound = true;

	if (!traces)
		return status;
	if (!traces[0]) {
		cli_message("recover needs a trace; see `lttng-ust recover --help`");
		return CLI_USAGE;
	}
	signal(SIGXFSZ, SIG_IGN);
	for (; *traces; traces++)
		is_sound &= recover(*traces);
	return is_sound ? CLI_OK : CLI_FAILED;
}
