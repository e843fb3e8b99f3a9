#include "cli/loader/list-binary.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <lttng/ust-ctl-marker.h>

#include "cli/base/message.h"
#include "cli/base/status.h"
#include "cli/debug/functions.h"
#include "cli/loader/libraries.h"
#include "cli/loader/linkage.h"
#include "cli/loader/loader.h"
#include "cli/loader/print.h"
#include "cli/loader/report.h"
#include "cli/trace/type-text.h"
#include "common/base/pattern.h"
#include "common/marker/uri.h"
#include "common/schema/bookkeeping.h"
#include "common/wire/fields.h"

#define CANNOT_LIST "cannot list the tracepoints and markers of '%s': "

enum section {
	TRACEPOINTS,
	MARKERS,
	SITES,
	FUNCTIONS,
	INLINED,
	SECTION_COUNT,
};

static const struct {
	const char *heading;
	const char *kind; /* in JSON */
} sections[] = {
	[TRACEPOINTS] = {"Tracepoints (record -e)", "tracepoint"},
	[MARKERS] = {"Markers (record -e)", "marker"},
	[SITES] = {"SDT sites (record --sdt)", "sdt"},
	[FUNCTIONS] = {"Functions (record --probe)", "function"},
	[INLINED] = {"Only inlined, so not to be probed", "inlined"},
};

struct listing {
	const struct list_wishes *wishes;
	struct words lines[SECTION_COUNT];
	struct words matched; /* the patterns that some name has met */
};

static bool any_matches(struct listing *listing, const struct words *patterns, const char *name)
{
	bool any = false;

	for (size_t i = 0; i < patterns->count; i++) {
		if (!pattern_matches_event(patterns->items[i], name))
			continue;
		if (!words_have(&listing->matched, patterns->items[i]))
			words_add(&listing->matched, strdup(patterns->items[i]));
		any = true;
	}
	return any;
}

static bool is_wanted(struct listing *listing, const char *name)
{
	const struct list_wishes *wishes = listing->wishes;

	return (!wishes->included->count || any_matches(listing, wishes->included, name)) &&
	       !any_matches(listing, wishes->excluded, name);
}

/* In JSON, `detail` is the object's other members, each after a comma. */
static void add_any_line(struct listing *listing, enum section section, const char *name,
			 const char *detail)
{
	const struct list_wishes *wishes = listing->wishes;
	struct text line = {0};

	if (wishes->as_json) {
		text_printf(&line, "{\"kind\":\"%s\",\"name\":", sections[section].kind);
		text_add_escaped(&line, name, ESCAPE_JSON);
		text_printf(&line, "%s}", detail);
	} else {
		text_printf(&line, *detail ? "%-31s %s" : "%s%s", name, detail);
	}
	words_add(&listing->lines[section], strdup(text_string(&line)));
	text_fini(&line);
}

static void add_line(struct listing *listing, enum section section, const char *name,
		     const char *detail)
{
	if (is_wanted(listing, name))
		add_any_line(listing, section, name, detail);
}

static void add_json_member(struct text *out, const char *key, const char *value)
{
	text_printf(out, ",\"%s\":", key);
	text_add_escaped(out, value, ESCAPE_JSON);
}

static int by_text(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Sorted, and without repeats. */
static void print_lines(struct listing *listing, enum section section)
{
	struct words *lines = &listing->lines[section];

	if (!listing->wishes->as_json)
		printf("%s:%s\n", sections[section].heading, lines->count ? "" : " none");
	if (lines->count)
		qsort(lines->items, lines->count, sizeof(*lines->items), by_text);
	for (size_t i = 0; i < lines->count; i++) {
		if (i && !strcmp(lines->items[i], lines->items[i - 1]))
			continue;
		if (listing->wishes->as_json)
			puts(lines->items[i]);
		else
			print_escaped("  ", lines->items[i]);
	}
}

static bool imports(const struct elf_file *file, const char *part_of_name)
{
	const Elf64_Shdr *section = elf_file_section(file, ".dynsym");
	const char *name;
	Elf64_Sym symbol;

	for (size_t i = 0; section && (name = elf_file_symbol(file, section, i, &symbol)); i++) {
		if (strstr(name, "lttng_ust") && strstr(name, part_of_name))
			return true;
	}
	return false;
}

/* Every traced program has the tracer's own events. Few of them use tracef and tracelog. */
static bool is_worth_listing(const struct elf_file *file, const char *name)
{
	if (after_prefix(name, "lttng_ust_tracef:"))
		return imports(file, "tracef");
	if (after_prefix(name, "lttng_ust_tracelog:"))
		return imports(file, "tracelog");
	return !event_is_bookkeeping(name);
}

static void add_event(struct listing *listing, const struct lttng_ust_schema_event *event)
{
	struct lttng_ust_ctl_marker_format *marker = NULL;
	struct text detail = {0};
	const bool as_json = listing->wishes->as_json;
	const bool is_counter = event->model_uri && !strcmp(event->model_uri, MARKER_COUNTER_URI);
	const char *reason, *text = NULL;

	if (!lttng_ust_ctl_marker_format_from_uri(event->model_uri, &marker, &reason))
		text = lttng_ust_ctl_marker_format_text(marker);
	if (as_json)
		text_printf(&detail, ",\"loglevel\":%d,\"fields\":", event->loglevel);
	type_text_add_schema(&detail, event, as_json);
	if (text && as_json)
		add_json_member(&detail, "format", text);
	else if (text)
		text_printf(&detail, "%s\"%s\"", detail.length ? "  " : "", text);
	add_line(listing, text || is_counter ? MARKERS : TRACEPOINTS, event->name,
		 text_string(&detail));
	lttng_ust_ctl_marker_format_destroy(marker);
	text_fini(&detail);
}

/* False unless the report is whole. */
static bool read_report(struct listing *listing, const struct elf_file *file, int fd)
{
	struct wire_cursor cursor = {0};
	char *report = read_whole(fd, &cursor.left);
	struct report_request request;
	struct arena arena = {0};
	enum report_entry kind;

	cursor.next = (const unsigned char *)report;
	wire_get(&cursor, &request, sizeof(request));
	while ((kind = wire_get_u32(&cursor)) == REPORT_EVENT || kind == REPORT_UNSERVED) {
		const struct lttng_ust_schema_event *event =
			kind == REPORT_EVENT ? wire_get_event(&cursor, &arena) : NULL;
		const char *name = event ? event->name : wire_get_text(&cursor, SIZE_MAX);

		if (!is_worth_listing(file, name))
			continue;
		if (event)
			add_event(listing, event);
		else
			add_line(listing, TRACEPOINTS, name,
				 listing->wishes->as_json
					 ? ",\"fields\":null"
					 : "(its provider is not linked in: preload or open it)");
	}
	arena_fini(&arena);
	free(report);
	return kind == REPORT_END && wire_cursor_is_done(&cursor);
}

static void explain_failure(const char *path, int status, char *output)
{
	if (output && *output && output[strlen(output) - 1] == '\n')
		output[strlen(output) - 1] = '\0';
	if (status == -ETIMEDOUT)
		cli_message(CANNOT_LIST "its constructors took over %d s", path, LOADER_TIMEOUT_S);
	else if (status < 0)
		cli_message(CANNOT_LIST "%s", path, strerror(-status));
	else if (WIFSIGNALED(status))
		cli_message(CANNOT_LIST "a constructor died: %s", path,
			    strsignal(WTERMSIG(status)));
	else
		cli_message(CANNOT_LIST "%.1000s", path,
			    output && *output ? output : "a constructor ended it");
}

/* Has the loader take our libraries and the reporter, and keeps the binary from any daemon. */
static bool prepare_environment(const char *path)
{
	const struct words helpers = {(char *[]){REPORTER_LIBRARY}, 1};
	char *folder = libraries_folder();
	bool is_ready;

	is_ready = libraries_arrange(path, folder, &helpers, LIBRARIES_FOR_LISTING) &&
		   !setenv(WIRE_ADDRESS_VARIABLE, "/dev/null", 1) &&
		   !setenv(WIRE_TOKEN_VARIABLE, "00000000000000000000000000000000", 1);
	free(folder);
	return is_ready;
}

/* `found` is empty if the library is needed but missing. */
static bool needs(const char *path, const char *library, struct path *found)
{
	char *list = loader_list(path, "");
	const bool is_needed = loader_list_find(list, library, found);

	free(list);
	return is_needed;
}

static bool run_reporter(struct listing *listing, const struct elf_file *file, const char *path,
			 const struct report_request *request)
{
	const char *const arguments[] = {path, NULL};
	const int fd = memfd_create("report", MFD_CLOEXEC);
	char *output = NULL;
	int status;

	if (fd < 0 || pwrite(fd, request, sizeof(*request), 0) < 0)
		status = -errno;
	else
		status = loader_run(arguments, fd, &output);
	if (!status && !read_report(listing, file, fd))
		status = W_EXITCODE(EXIT_FAILURE, 0);
	if (status)
		explain_failure(path, status, output);
	free(output);
	if (fd >= 0)
		close(fd);
	return !status;
}

static bool uses_tracer(const struct probe_binary *binary, const char *path)
{
	char *list = loader_list(path, "");
	struct path found;
	const bool uses =
		imports(&binary->file, "_register") || imports(&binary->file, "_marker") ||
		loader_list_find(list, TRACER_LIBRARY, &found) || linkage_has_markers(path, list);

	free(list);
	return uses;
}

/* Runs nothing of a binary that has nothing to do with the tracer. */
static bool add_events(struct listing *listing, const struct probe_binary *binary, const char *path)
{
	const Elf64_Shdr *section = elf_file_section(&binary->file, "lttng_ust_tracepoints_ptrs");
	const Elf64_Shdr sites = section ? *section : (Elf64_Shdr){0};
	const struct report_request request = {REPORT_MAGIC, sites.sh_addr, sites.sh_size};
	struct path found;

	if (!binary_needs_libraries(binary) || !(sites.sh_size || uses_tracer(binary, path)))
		return true;
	if (!prepare_environment(path))
		return false;
	/* The loader goes on without a preload that it cannot load, and would run `main`. */
	if (!needs(path, REPORTER_LIBRARY, &found) || !found.text[0]) {
		cli_message(CANNOT_LIST "the dynamic loader does not load " REPORTER_LIBRARY
					" with it",
			    path);
		return false;
	}
	return run_reporter(listing, &binary->file, path, &request);
}

static void add_sites(struct listing *listing, const struct probe_binary *binary)
{
	for (size_t i = 0; i < binary->site_count; i++) {
		char *name = format("%s:%s", binary->sites[i].provider, binary->sites[i].name);
		struct text detail = {0};

		if (listing->wishes->as_json)
			add_json_member(&detail, "operands", binary->sites[i].operands);
		else
			text_add(&detail, binary->sites[i].operands);
		add_line(listing, SITES, name, text_string(&detail));
		text_fini(&detail);
		free(name);
	}
}

static void add_function(struct listing *listing, enum section section,
			 const struct function_row *row)
{
	char *probe = format("%s%s", row->name, row->overload);
	struct text detail = {0};

	if (listing->wishes->as_json) {
		add_json_member(&detail, "probe", probe);
		add_json_member(&detail, "symbol", *row->symbol ? row->symbol : row->name);
		add_json_member(&detail, "signature", row->signature);
		text_printf(&detail, ",\"inlined\":%s", row->inlining ? "true" : "false");
	} else {
		text_add(&detail, strncmp(row->signature, row->overload, strlen(row->signature))
					  ? row->signature
					  : "");
		text_add(&detail, row->inlining == INLINED_ALSO ? "  [also inlined]" : "");
	}
	if (is_wanted(listing, row->name))
		add_any_line(listing, section, listing->wishes->as_json ? row->name : probe,
			     text_string(&detail));
	text_fini(&detail);
	free(probe);
}

static void add_functions(struct listing *listing, const char *path)
{
	struct probe_problem problem;
	struct function_row *rows;
	struct search *search;
	size_t count;

	if (search_open(&search, path, -1, &problem)) {
		cli_message("%s", problem.text);
		return;
	}
	rows = functions_describe(search, &count);
	for (size_t i = 0; i < count; i++) {
		add_function(listing, rows[i].inlining == INLINED_ONLY ? INLINED : FUNCTIONS,
			     &rows[i]);
		function_row_fini(&rows[i]);
	}
	free(rows);
	search_close(search);
}

int list_binary(const char *name, const struct list_wishes *wishes)
{
	struct listing listing = {.wishes = wishes};
	struct path path;
	struct probe_binary *binary = open_program(name, &path);
	bool has_events;

	if (!binary)
		return CLI_FAILED;
	has_events = add_events(&listing, binary, path.text);
	add_sites(&listing, binary);
	add_functions(&listing, path.text);
	probe_binary_close(binary);
	for (enum section section = 0; section < SECTION_COUNT; section++) {
		if (section == INLINED ? listing.lines[section].count
				       : has_events || section >= SITES)
			print_lines(&listing, section);
		words_fini(&listing.lines[section]);
	}
	for (size_t i = 0; has_events && i < wishes->included->count; i++) {
		if (!words_have(&listing.matched, wishes->included->items[i]))
			cli_message("nothing in %s matches '%s'", name, wishes->included->items[i]);
	}
	words_fini(&listing.matched);
	if (fflush(stdout)) {
		cli_message("cannot write the list: %m");
		return CLI_FAILED;
	}
	return has_events ? CLI_OK : CLI_FAILED;
}
