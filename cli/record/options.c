#include "cli/record/options.h"

#include <stdlib.h>
#include <string.h>

#include "cli/base/figure.h"
#include "cli/base/level.h"
#include "cli/base/message.h"
#include "cli/base/moment.h"
#include "cli/base/options.h"
#include "cli/record/cap.h"
#include "common/base/ancestry.h"
#include "common/base/libraries.h"

#define KIB UINT64_C(1024)
#define MIB (1024 * KIB)
#define MIN_SUBBUF_SIZE (4 * KIB)
#define MAX_SUBBUF_SIZE (256 * MIB)
#define MAX_SUBBUF_COUNT 16384
#define LEAST_MAX_SIZE (256 * KIB)
#define MOST_MAX_SIZE (MIB * MIB * KIB)
#define MAX_WINDOW_NS (24 * 3600 * NS_PER_S)

static struct options options = {.loglevel = -1, .window_ns = -1};

static bool add_patterns(struct words *patterns, const char *text)
{
	size_t idx = patterns->count;

	if (!words_add_patterns(patterns, text))
		return false;
	while (idx < patterns->count && strlen(patterns->items[idx]) <= LTTNG_UST_MAX_NAME_LENGTH)
		idx++;
	if (idx < patterns->count)
		cli_message("a pattern must have 1 to %d bytes", LTTNG_UST_MAX_NAME_LENGTH);
	return idx == patterns->count;
}

static bool take_event(const char *text)
{
	return add_patterns(&options.events, text);
}

static bool take_exclusion(const char *text)
{
	return add_patterns(&options.exclusions, text);
}

static bool take_loglevel(const char *text)
{
	return level_parse(text, &options.loglevel);
}

static bool refuse_filter(const char *text, size_t column, const char *cause)
{
	cli_message_at("--filter", text, column, cause);
	return false;
}

static bool take_filter(const char *text)
{
	static const struct lttng_ust_schema_event no_fields = {.name = "none"};
	struct lttng_ust_ctl_filter_error error = {1, "out of memory"};
	const struct lttng_ust_ctl_filter_path *paths;
	size_t count;

	if (lttng_ust_ctl_filter_compile(text, &options.filter, &error))
		return refuse_filter(text, error.column, error.cause);
	paths = lttng_ust_ctl_filter_paths(options.filter, &count);
	for (size_t i = 0; i < count; i++) {
		if (paths[i].scope == LTTNG_UST_CTL_FILTER_CONTEXT &&
		    !lttng_ust_ctl_filter_path_exists(&paths[i], &no_fields))
			return refuse_filter(text, paths[i].column,
					     "filters know no context of this name");
	}
	return true;
}

static bool for_each_name(const char *text, bool (*take)(const char *))
{
	struct words names = {0};
	bool valid;

	words_add_split(&names, text, ", ");
	valid = names.count || take(text);
	for (size_t i = 0; valid && i < names.count; i++)
		valid = take(names.items[i]);
	words_fini(&names);
	return valid;
}

static bool take_context(const char *name)
{
	options.has_context_option = true;
	return !strcasecmp(name, "none") || contexts_add(&options.contexts, name);
}

static bool take_contexts(const char *text)
{
	return for_each_name(text, take_context);
}

static const struct helper {
	const char *name, *library, *events;
	bool records_addresses;
	/* A library cannot be preloaded into a process that runs, so -p uses these instead. */
	const char *probes;
} helpers[] = {
	{"libc", "liblttng-ust-libc-wrapper.so.1", "lttng_ust_libc:*", false,
	 "malloc(u64 size)->ptr;calloc(u64 nmemb, u64 size)->ptr;realloc(ptr in_ptr, u64 "
	 "size)->ptr;"
	 "memalign(u64 alignment, u64 size)->ptr;"
	 "posix_memalign(ptr out_ptr, u64 alignment, u64 size)->int;free(ptr ptr)"},
	{"pthread", "liblttng-ust-pthread-wrapper.so.1", "lttng_ust_pthread:*", false,
	 "pthread_mutex_lock(ptr mutex)->int;pthread_mutex_trylock(ptr mutex)->int;"
	 "pthread_mutex_unlock(ptr mutex)"},
	{"dl", DL_LIBRARY, "lttng_ust_dl:*", true,
	 "dlopen(str path, int flags);dlclose(ptr handle)"},
	{"functions", FUNCTIONS_LIBRARY, "lttng_ust_cyg_profile:*", true, NULL},
};

static bool is_helper_wanted[ARRAY_SIZE(helpers)];

static bool take_helper(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(helpers); i++) {
		if (!strcasecmp(name, helpers[i].name)) {
			is_helper_wanted[i] = true;
			return true;
		}
	}
	cli_message("--with takes libc, pthread, dl or functions, not '%s'", name);
	return false;
}

static bool take_helpers(const char *text)
{
	return for_each_name(text, take_helper);
}

static bool add_probe(enum probe_kind kind, const char *text)
{
	struct probe_request *probes = &options.probes;
	const struct probe_spec *spec;
	struct probe_problem problem;

	if (probe_request_add(probes, kind, text, &problem)) {
		cli_message("%s", problem.text);
		return false;
	}
	spec = &probes->specs[probes->count - 1];
	words_add(&options.implied_events, kind == PROBE_SDT
						   ? format("%s:%s", spec->provider, spec->name)
						   : strdup("probe:*"));
	return true;
}

static bool take_probe(const char *text)
{
	return add_probe(PROBE_FUNCTION, text);
}

static bool take_sdt(const char *text)
{
	return add_probe(PROBE_SDT, text);
}

static bool take_output(const char *text)
{
	options.output = text;
	if (!text[0])
		cli_message("--output needs a folder's name");
	return text[0];
}

static bool take_clock(const char *text)
{
	options.clock = text;
	if (!text[0])
		cli_message("--clock takes monotonic-fast, monotonic, tsc or the path of a plugin");
	return text[0];
}

/* 4096, 64k, 1.5M, 4MB, 4 MiB. Gives 0 for anything else. */
static double parse_size(const char *text)
{
	const char *unit = text + strspn(text, "0123456789.");
	char *end;
	double size = strtod(text, &end);

	if (end != unit)
		return 0;
	unit += *unit == ' ';
	for (int i = 0; i < 4; i++) {
		if ((*unit | 0x20) == "kmgt"[i]) {
			size *= UINT64_C(1) << 10 * (i + 1);
			unit += after_prefix(unit + 1, "i") ? 2 : 1;
			break;
		}
	}
	return !*unit || !strcasecmp(unit, "b") ? size : 0;
}

static uint64_t power_of_two(const char *option, double wanted)
{
	uint64_t power = 1;

	while (power < wanted)
		power *= 2;
	if (power != wanted)
		cli_message("%s is rounded up to %s, a power of two", option, grouped(power).text);
	return power;
}

static bool take_subbuf_size(const char *text)
{
	const double size = parse_size(text);

	if (size < MIN_SUBBUF_SIZE || size > MAX_SUBBUF_SIZE) {
		cli_message("--subbuf-size takes a size from %s to %s, such as 64k or 4M, not '%s'",
			    byte_size(MIN_SUBBUF_SIZE).text, byte_size(MAX_SUBBUF_SIZE).text, text);
		return false;
	}
	options.subbuf_size = power_of_two("--subbuf-size", size);
	return true;
}

static bool take_subbuf_count(const char *text)
{
	char *end;
	const long count = strtol(text, &end, 10);

	if (*end || count < 2 || count > MAX_SUBBUF_COUNT) {
		cli_message("--num-subbuf takes a number from 2 to %d, not '%s'", MAX_SUBBUF_COUNT,
			    text);
		return false;
	}
	options.subbuf_count = power_of_two("--num-subbuf", count);
	return true;
}

static bool take_max_size(const char *text)
{
	const double size = parse_size(text);

	if (size < LEAST_MAX_SIZE || size > MOST_MAX_SIZE) {
		cli_message("--max-size takes a size of at least %s, such as 16M or 2G, not '%s'",
			    byte_size(LEAST_MAX_SIZE).text, text);
		return false;
	}
	options.max_size = (uint64_t)size;
	return true;
}

static bool take_trigger(const char *text)
{
	if (options.trigger_count == MAX_CONDITIONS) {
		cli_message("--trigger may be given %d times at most", MAX_CONDITIONS);
		return false;
	}
	APPEND(options.triggers, options.trigger_count, (struct condition){0});
	return condition_parse(&options.triggers[options.trigger_count - 1], text);
}

static bool take_window(const char *text)
{
	if (duration_parse(text, &options.window_ns) && options.window_ns <= MAX_WINDOW_NS)
		return true;
	cli_message("--window takes a time of up to 24h, such as 1ms or 2s, not '%s'", text);
	return false;
}

static bool take_check(const char *name)
{
	const int choice = options_choose("--strict", name, "match, loss");

	options.strict |= choice < 0 ? 0 : STRICT_MATCH << choice;
	return choice >= 0;
}

static bool take_strict(const char *text)
{
	return for_each_name(text ?: "match,loss", take_check);
}

static bool take_pids(const char *text)
{
	return words_add_pids(&options.pids, &options.pid_count, text);
}

static bool take_duration(const char *text)
{
	if (duration_parse(text, &options.duration_ns) && options.duration_ns > 0)
		return true;
	cli_message("--duration: '%s' is not a length of time, such as 10s, 500ms or 2min", text);
	return false;
}

static const struct option_row attach_rows[] = {
	{.help = "In place of COMMAND, processes that already run:"},
	{"pid", "PID,...", "attach to these, and follow the children that they fork", 'p',
	 .adds_up = true, .take = take_pids},
	{"children", NULL, "also to the descendants that they already have",
	 .flag = &options.with_children},
	{"duration", "TIME", "detach after this long: 10s, 500ms (default: at Ctrl-C)",
	 .take = take_duration},
	{0},
};

static const struct option_row event_rows[] = {
	{.help = "What to record (default: every event, with the contexts vpid and vtid):"},
	{"event", "PATTERN", "only events that match: 'app:start', 'app:net_*', 'app'", 'e',
	 .adds_up = true, .take = take_event},
	{"exclude", "PATTERN", "leave out events that match", 'x', .adds_up = true,
	 .take = take_exclusion},
	{"loglevel", "LEVEL", "only events at least this severe: err, info, 0-14...",
	 .take = take_loglevel},
	{"filter", "EXPR", "only events for which EXPR is true; join several with &&",
	 .take = take_filter},
	{0},
};

static const struct option_row source_rows[] = {
	{"with", "HELPER,...",
	 "also libc (allocations), pthread (mutexes), dl (libraries),\n"
	 "functions (of code built with -finstrument-functions)",
	 .adds_up = true, .take = take_helpers},
	{"probe", "SPEC",
	 "also calls of a function, with no change to the program:\n"
	 "[BINARY:]FUNCTION[(ARGUMENTS)][->TYPE][@entry|@return|@both]\n"
	 "with (int fd, str name), or from DWARF, (...) or (order->id)",
	 .adds_up = true, .take = take_probe},
	{"sdt", "SPEC", "also an SDT site: [BINARY:]PROVIDER:NAME[(TYPE NAME, ...)]",
	 .adds_up = true, .take = take_sdt},
	{"sched", NULL, "also context switches, which tell running from waiting",
	 .flag = &options.sched},
	{"probe-traps", NULL, "use SIGTRAP at the sites where no jump is safe",
	 .flag = &options.probes.allow_traps},
	{0},
};

static const struct option_row manner_rows[] = {
	{.help = "How to record:"},
	{"output", "DIR", "where; a new or empty folder (default: COMMAND-DATE-TIME)", 'o',
	 .take = take_output},
	{"force", NULL, "replace an earlier trace there, and never anything else",
	 .flag = &options.force},
	{"strict", "[=match|loss]",
	 "exit with 123 if a pattern or probe matched nothing, or if\n"
	 "an event was lost; a value chooses one of the two",
	 .adds_up = true, .take = take_strict},
	{"clock", "CLOCK",
	 "monotonic-fast (the default where it works), monotonic,\n"
	 "tsc, or the path of a clock plugin",
	 .take = take_clock},
	{"subbuf-size", "SIZE", "of one sub-buffer: 64k, 4M, 4MiB (default: 1M)",
	 .take = take_subbuf_size},
	{"num-subbuf", "N", "sub-buffers for each CPU (default: 32; 8 with --snapshot)",
	 .take = take_subbuf_count},
	{"blocking", NULL, "make the program wait for room rather than lose events",
	 .flag = &options.blocking},
	{"snapshot", NULL,
	 "keep only the newest events, in memory, and write them\n"
	 "when COMMAND ends or the recorder gets SIGUSR1",
	 .flag = &options.snapshot},
	{"quiet", NULL, "no status line, and only problems in the summary", 'q',
	 .flag = &options.quiet},
	{0},
};

static const struct option_row keeping_rows[] = {
	{.help = "What to keep (default: all of it):"},
	{"live", NULL, "print events as they happen; write a trace only with -o",
	 .flag = &options.live},
	{"max-size", "SIZE", "keep the newest events within this much disk: 16M, 2G",
	 .take = take_max_size},
	{"trigger", "WHAT",
	 "keep only the events around a slow span or an event:\n"
	 "'app:job > 200ms', 'app:fail', 'app:reply if code >= 500'",
	 .adds_up = true, .take = take_trigger},
	{"window", "TIME", "how much before and after a trigger (default: 1s)",
	 .take = take_window},
	{0},
};

static bool check_keeping(void)
{
	if (options.snapshot && (options.live || options.trigger_count))
		cli_message("--snapshot leaves events unread until it is asked, so it cannot go "
			    "with %s",
			    options.live ? "--live" : "--trigger");
	else if (options.window_ns >= 0 && !options.trigger_count)
		cli_message("--window needs a --trigger");
	else if (options.max_size && options.live && !options.output)
		cli_message("--live writes no trace for --max-size to limit; add -o");
	else if (options.max_size && options.subbuf_size > options.max_size / CAP_PACKET_SHARE)
		cli_message("--max-size must be at least %d times --subbuf-size", CAP_PACKET_SHARE);
	else
		return true;
	return false;
}

/* Under a small cap the sub-buffers are smaller, and there are more of them. */
static void choose_buffers(void)
{
	uint64_t count = options.snapshot ? 8 : 32;

	if (!options.subbuf_size) {
		options.subbuf_size = MIB;
		for (;
		     options.max_size && options.subbuf_size > options.max_size / CAP_PACKET_SHARE;
		     count *= 2)
			options.subbuf_size /= 2;
	}
	options.subbuf_count = options.subbuf_count ?: count;
}

/* The first process gives the trace its name. */
static bool complete_attach(void)
{
	static struct ancestry first;
	static char *name[] = {first.name, NULL};

	if (options.command[0]) {
		cli_message("-p attaches to a running process, so it takes no command, as '%s' is",
			    options.command[0]);
		return false;
	}
	if (!ancestry_read(options.pids[0], &first) || !first.name[0])
		strcpy(first.name, "process");
	options.command = name;
	return true;
}

static bool add_helper(const struct helper *helper)
{
	struct words specs = {0};
	bool is_added = true;

	if (!options.pid_count) {
		words_add(&options.preloads, strdup(helper->library));
		words_add(&options.implied_events, strdup(helper->events));
		options.wants_addresses |= helper->records_addresses;
		return true;
	}
	if (helper->probes)
		words_add_split(&specs, helper->probes, ";");
	else
		words_add(&specs, format("/proc/%d/exe:*@both", options.pids[0]));
	for (size_t i = 0; i < specs.count; i++)
		is_added = is_added && take_probe(specs.items[i]);
	words_fini(&specs);
	return is_added;
}

static bool complete(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(helpers); i++) {
		if (is_helper_wanted[i] && !add_helper(&helpers[i]))
			return false;
	}
	if (options.pid_count && !complete_attach())
		return false;
	if (!options.pid_count && (options.duration_ns || options.with_children)) {
		cli_message("--duration and --children go with -p; to limit a command, record "
			    "`timeout 10s COMMAND`");
		return false;
	}
	if (!options.command[0]) {
		cli_message("no command to record; try `lttng-ust record -- ./program`");
		return false;
	}
	if (options.blocking && options.snapshot) {
		cli_message("--snapshot overwrites old events, so it cannot be --blocking");
		return false;
	}
	if (!check_keeping())
		return false;
	choose_buffers();
	if (options.window_ns < 0)
		options.window_ns = NS_PER_S;
	options.wants_addresses |= contexts_have(&options.contexts, "ip");
	/* Switches are tied to spans by these. */
	return (options.has_context_option && !options.sched) || take_contexts("vpid,vtid");
}

const struct options *record_options_parse(int argc, char **argv, int *status)
{
	char *contexts = contexts_describe();
	const struct option_row context_rows[] = {
		{"context", "NAME,...", contexts, 'c', .adds_up = true, .take = take_contexts},
		{0},
	};
	const struct command_line line = {
		.synopsis =
			"record [OPTION]... [--] COMMAND [ARG]...\n"
			"       lttng-ust record [OPTION]... -p PID[,PID]...\n"
			"Runs COMMAND and records its events, and those of all its descendants,\n"
			"as a CTF trace. With -p, it records processes that already run.",
		.tables = {event_rows, context_rows, source_rows, attach_rows, manner_rows,
			   keeping_rows},
		.examples =
			"  lttng-ust record -o trace -- ./server --port 8080\n"
			"  lttng-ust record -e net --filter 'size > 4096' -c vtid,procname -- "
			"./server\n"
			"  lttng-ust record --probe 'libc.so.6:getenv(str name)->str@both' -- ls\n"
			"  lttng-ust record -p 4242 --duration 10s --probe 'handle@both'\n"
			"  lttng-ust record --snapshot --with libc -- ./crashes-rarely\n"
			"  lttng-ust record --trigger 'app:job > 200ms' --window 50ms -- "
			"./server\n",
		.statuses =
			"that of COMMAND, or 128 + N if signal N ended it; 2 for bad usage; 123\n"
			"if --strict failed; 125 if recording failed; 126 if COMMAND cannot be\n"
			"run; 127 if it is not found.",
		.runs_command = true,
	};

	options.command = options_parse(&line, argc, argv, status);
	free(contexts);
	return options.command && complete() ? &options : NULL;
}
