#include "cli/record/options.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/message.h"

#define KIB UINT64_C(1024)
#define MIB (1024 * KIB)
#define MIN_SUBBUF_SIZE (4 * KIB)
#define MAX_SUBBUF_SIZE (256 * MIB)
#define MAX_SUBBUF_COUNT 16384

static const char help[] =
	"usage: lttng-ust record [OPTION]... [--] COMMAND [ARG]...\n"
	"\n"
	"Runs COMMAND and records its events, and those of all its descendants, as a CTF trace.\n"
	"\n"
	"What to record (default: every event, with the contexts vpid and vtid):\n"
	"  -e, --event PATTERN     only events that match: 'app:start', 'app:net_*', 'app'\n"
	"  -x, --exclude PATTERN   leave out events that match\n"
	"      --loglevel LEVEL    only events at least this severe: err, warning, info, 0-14...\n"
	"      --filter EXPR       only events for which EXPR is true\n"
	"  -c, --context NAME,...  these contexts, or none: vpid vtid pthread_id procname ip\n"
	"                          v[e|s]uid v[e|s]gid {cgroup,ipc,mnt,net,pid,time,user,uts}_ns\n"
	"                          perf:thread:COUNTER $app.PROVIDER:NAME\n"
	"      --with HELPER,...   also libc (allocations), pthread (mutexes), dl (libraries),\n"
	"                          functions (of code built with -finstrument-functions)\n"
	"      --probe SPEC        also calls of a function, with no change to the program:\n"
	"                          [BINARY:]FUNCTION[(TYPE NAME, "
	"...)][->TYPE][@entry|@return|@both]\n"
	"      --sdt SPEC          also an SDT site: [BINARY:]PROVIDER:NAME[(TYPE NAME, ...)]\n"
	"      --probe-traps       use SIGTRAP at the sites where no jump is safe\n"
	"\n"
	"How to record:\n"
	"  -o, --output DIR        where; never overwritten (default: COMMAND-DATE-TIME)\n"
	"      --clock CLOCK       monotonic, tsc, or the path of a clock plugin; the default is\n"
	"                          monotonic, or tsc with --probe or --sdt\n"
	"      --subbuf-size SIZE  of one sub-buffer: 64k, 4M, 4MiB (default: 1M)\n"
	"      --num-subbuf N      sub-buffers for each CPU (default: 32; 8 with --snapshot)\n"
	"      --blocking          make the program wait for room rather than lose events\n"
	"      --snapshot          keep only the newest events, in memory, and write them when\n"
	"                          COMMAND ends or the recorder gets SIGUSR1\n"
	"  -q, --quiet             no status line, and only problems in the summary\n"
	"  -h, --help              print this\n"
	"\n"
	"Examples:\n"
	"  lttng-ust record -o trace -- ./server --port 8080\n"
	"  lttng-ust record -e net --filter 'size > 4096' -c vtid,procname -- ./server\n"
	"  lttng-ust record --probe 'libc.so.6:getenv(str name)->str@both' -- ls\n"
	"  lttng-ust record --snapshot --with libc -- ./crashes-rarely\n"
	"\n"
	"Exit status: that of COMMAND, or 128 + N if signal N ended it; 2 for bad usage; 125 if\n"
	"recording failed; 126 if COMMAND cannot be run; 127 if it is not found.\n";

static bool add_patterns(struct words *patterns, const char *text)
{
	struct words typed = {0};
	bool valid = true;

	words_add_split(&typed, text, ",");
	for (size_t i = 0; i < typed.count; i++) {
		char *pattern =
			format("%s%s", typed.items[i], strpbrk(typed.items[i], ":*") ? "" : ":*");

		valid &= strlen(pattern) <= LTTNG_UST_MAX_NAME_LENGTH;
		words_add(patterns, pattern);
	}
	valid &= typed.count > 0;
	if (!valid)
		cli_message("a pattern must have 1 to %d bytes", LTTNG_UST_MAX_NAME_LENGTH);
	words_fini(&typed);
	return valid;
}

static bool take_event(struct options *options, const char *text)
{
	return add_patterns(&options->events, text);
}

static bool take_exclusion(struct options *options, const char *text)
{
	return add_patterns(&options->exclusions, text);
}

static bool take_loglevel(struct options *options, const char *text)
{
	static const char *const levels[][2] = {{"emerg", "emergency"},
						{"alert"},
						{"crit", "critical"},
						{"err", "error"},
						{"warning", "warn"},
						{"notice"},
						{"info"},
						{"debug_system"},
						{"debug_program"},
						{"debug_process"},
						{"debug_module"},
						{"debug_unit"},
						{"debug_function"},
						{"debug_line"},
						{"debug"}};
	const char *name = after_prefix(text, "LTTNG_UST_TRACEPOINT_LOGLEVEL_")
				   ?: after_prefix(text, "TRACE_") ?: text;

	for (size_t level = 0; level < COUNT(levels); level++) {
		if (!strcasecmp(name, levels[level][0]) || !strcmp(text, grouped(level).text) ||
		    (levels[level][1] && !strcasecmp(name, levels[level][1]))) {
			options->loglevel = level;
			return true;
		}
	}
	cli_message("no log level '%s'; use emerg, alert, crit, err, warning, notice, info, "
		    "debug_{system,program,process,module,unit,function,line}, debug, or 0 to 14",
		    text);
	return false;
}

static bool refuse_filter(const char *text, size_t column, const char *cause)
{
	int width = 0;

	for (size_t i = 0; i + 1 < column && text[i]; i++)
		width += (text[i] & 0xc0) != 0x80;
	cli_message("--filter, column %zu: %s\n  %s\n  %*s^", column, cause, text, width, "");
	return false;
}

static bool take_filter(struct options *options, const char *text)
{
	static const struct lttng_ust_schema_event no_fields = {.name = "none"};
	struct lttng_ust_ctl_filter_error error = {1, "out of memory"};
	const struct lttng_ust_ctl_filter_path *paths;
	size_t count;

	if (options->filter) {
		cli_message("--filter is given twice; join the expressions with && or ||");
		return false;
	}
	if (lttng_ust_ctl_filter_compile(text, &options->filter, &error))
		return refuse_filter(text, error.column, error.cause);
	paths = lttng_ust_ctl_filter_paths(options->filter, &count);
	for (size_t i = 0; i < count; i++) {
		if (paths[i].scope == LTTNG_UST_CTL_FILTER_CONTEXT &&
		    !lttng_ust_ctl_filter_path_exists(&paths[i], &no_fields))
			return refuse_filter(text, paths[i].column,
					     "filters know no context of this name");
	}
	return true;
}

static bool for_each_name(struct options *options, const char *text,
			  bool (*take)(struct options *, const char *))
{
	struct words names = {0};
	bool valid;

	words_add_split(&names, text, ", ");
	valid = names.count || take(options, text);
	for (size_t i = 0; valid && i < names.count; i++)
		valid = take(options, names.items[i]);
	words_fini(&names);
	return valid;
}

static bool take_context(struct options *options, const char *name)
{
	options->has_context_option = true;
	return !strcasecmp(name, "none") || contexts_add(&options->contexts, name);
}

static bool take_contexts(struct options *options, const char *text)
{
	return for_each_name(options, text, take_context);
}

static bool take_helper(struct options *options, const char *name)
{
	static const struct helper {
		const char *name, *library, *events;
		bool records_addresses;
	} helpers[] = {
		{"libc", "liblttng-ust-libc-wrapper.so.1", "lttng_ust_libc:*", false},
		{"pthread", "liblttng-ust-pthread-wrapper.so.1", "lttng_ust_pthread:*", false},
		{"dl", "liblttng-ust-dl.so.1", "lttng_ust_dl:*", true},
		{"functions", "liblttng-ust-cyg-profile.so.1", "lttng_ust_cyg_profile:*", true},
	};

	for (const struct helper *helper = helpers; helper < helpers + COUNT(helpers); helper++) {
		if (strcasecmp(name, helper->name) != 0)
			continue;
		words_add(&options->preloads, strdup(helper->library));
		words_add(&options->implied_events, strdup(helper->events));
		options->wants_addresses |= helper->records_addresses;
		return true;
	}
	cli_message("--with takes libc, pthread, dl or functions, not '%s'", name);
	return false;
}

static bool take_helpers(struct options *options, const char *text)
{
	return for_each_name(options, text, take_helper);
}

static bool add_probe(struct options *options, enum probe_kind kind, const char *text)
{
	struct probe_request *probes = &options->probes;
	const struct probe_spec *spec;
	struct probe_problem problem;

	if (probe_request_add(probes, kind, text, &problem)) {
		cli_message("%s", problem.text);
		return false;
	}
	spec = &probes->specs[probes->count - 1];
	words_add(&options->implied_events, kind == PROBE_SDT
						    ? format("%s:%s", spec->provider, spec->name)
						    : strdup("probe:*"));
	return true;
}

static bool take_probe(struct options *options, const char *text)
{
	return add_probe(options, PROBE_FUNCTION, text);
}

static bool take_sdt(struct options *options, const char *text)
{
	return add_probe(options, PROBE_SDT, text);
}

static bool take_output(struct options *options, const char *text)
{
	options->output = text;
	if (!text[0])
		cli_message("--output needs a folder's name");
	return text[0];
}

static bool take_clock(struct options *options, const char *text)
{
	options->clock = text;
	if (!text[0])
		cli_message("--clock takes monotonic, tsc or the path of a plugin");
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
	for (int i = 0; i < 3; i++) {
		if ((*unit | 0x20) == "kmg"[i]) {
			size *= 1 << 10 * (i + 1);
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

static bool take_subbuf_size(struct options *options, const char *text)
{
	const double size = parse_size(text);

	if (size < MIN_SUBBUF_SIZE || size > MAX_SUBBUF_SIZE) {
		cli_message("--subbuf-size takes a size from %s to %s, such as 64k or 4M, not '%s'",
			    byte_size(MIN_SUBBUF_SIZE).text, byte_size(MAX_SUBBUF_SIZE).text, text);
		return false;
	}
	options->subbuf_size = power_of_two("--subbuf-size", size);
	return true;
}

static bool take_subbuf_count(struct options *options, const char *text)
{
	char *end;
	const long count = strtol(text, &end, 10);

	if (*end || count < 2 || count > MAX_SUBBUF_COUNT) {
		cli_message("--num-subbuf takes a number from 2 to %d, not '%s'", MAX_SUBBUF_COUNT,
			    text);
		return false;
	}
	options->subbuf_count = power_of_two("--num-subbuf", count);
	return true;
}

enum {
	BLOCKING = 256,
	SNAPSHOT,
	PROBE_TRAPS,
	FIRST_UNLETTERED
};

static const struct known_option {
	const char *name;
	int key;
	bool (*take)(struct options *options, const char *argument); /* NULL for a switch */
} known[] = {
	{"event", 'e', take_event},
	{"exclude", 'x', take_exclusion},
	{"context", 'c', take_contexts},
	{"output", 'o', take_output},
	{"loglevel", FIRST_UNLETTERED, take_loglevel},
	{"filter", FIRST_UNLETTERED + 1, take_filter},
	{"with", FIRST_UNLETTERED + 2, take_helpers},
	{"probe", FIRST_UNLETTERED + 3, take_probe},
	{"sdt", FIRST_UNLETTERED + 4, take_sdt},
	{"clock", FIRST_UNLETTERED + 5, take_clock},
	{"subbuf-size", FIRST_UNLETTERED + 6, take_subbuf_size},
	{"num-subbuf", FIRST_UNLETTERED + 7, take_subbuf_count},
	{"blocking", BLOCKING, NULL},
	{"snapshot", SNAPSHOT, NULL},
	{"probe-traps", PROBE_TRAPS, NULL},
	{"quiet", 'q', NULL},
	{"help", 'h', NULL},
};

static void refuse_option(const char *word, bool lacks_argument)
{
	char *name = must(strndup(word, strcspn(word, "=")));
	struct suggestion suggestion = {.typed = name + strspn(name, "-")};

	for (size_t i = 0; i < COUNT(known); i++)
		suggestion_offer(&suggestion, known[i].name);
	if (lacks_argument)
		cli_message("%s needs an argument", word);
	else if (suggestion.best)
		cli_message("no option '%s'; did you mean '--%s'?", word, suggestion.best);
	else
		cli_message("no option '%s'; `lttng-ust record --help` lists them", word);
	free(name);
}

static bool take_option(struct options *options, int key, const char *word)
{
	options->blocking |= key == BLOCKING;
	options->snapshot |= key == SNAPSHOT;
	options->probes.allow_traps |= key == PROBE_TRAPS;
	options->quiet |= key == 'q';
	for (size_t i = 0; i < COUNT(known); i++) {
		if (key == known[i].key)
			return !known[i].take || known[i].take(options, optarg);
	}
	refuse_option(word, key == ':');
	return false;
}

static bool complete(struct options *options)
{
	if (!options->command[0]) {
		cli_message("no command to record; try `lttng-ust record -- ./program`");
		return false;
	}
	if (options->blocking && options->snapshot) {
		cli_message("--snapshot overwrites old events, so it cannot be --blocking");
		return false;
	}
	if (!options->subbuf_count)
		options->subbuf_count = options->snapshot ? 8 : 32;
	options->wants_addresses |= contexts_have(&options->contexts, "ip");
	return options->has_context_option || take_contexts(options, "vpid,vtid");
}

enum options_result options_parse(struct options *options, int argc, char **argv)
{
	struct option table[COUNT(known) + 1] = {{0}};

	*options = (struct options){.loglevel = -1, .subbuf_size = MIB};
	for (size_t i = 0; i < COUNT(known); i++)
		table[i] = (struct option){known[i].name, !!known[i].take, NULL, known[i].key};
	for (;;) {
		const char *word = argv[optind];
		const int key = getopt_long(argc, argv, "+:e:x:c:o:qh", table, NULL);

		if (key == -1)
			break;
		if (key == 'h') {
			fputs(help, stdout);
			return OPTIONS_HELPED;
		}
		if (!take_option(options, key, word))
			return OPTIONS_BAD;
	}
	options->command = argv + optind;
	return complete(options) ? OPTIONS_RUN : OPTIONS_BAD;
}
