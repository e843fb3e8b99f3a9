#include "cli/loader/list-binary.h"

#include <errno.h>
#include <gelf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <lttng/ust-ctl-marker.h>

#include "cli/base/message.h"
#include "cli/base/status.h"
#include "cli/loader/libraries.h"
#include "cli/loader/loader.h"
#include "cli/loader/print.h"
#include "cli/loader/report.h"
#include "cli/trace/type-text.h"
#include "common/schema/bookkeeping.h"
#include "common/wire/fields.h"

#define CANNOT_LIST "cannot list the tracepoints and markers of '%s': "

struct listing {
	struct words tracepoints, markers, sites, functions;
};

static void add_line(struct words *lines, const char *name, const char *detail)
{
	words_add(lines, format(*detail ? "%-31s %s" : "%s%s", name, detail));
}

static int by_text(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Sorted, and without repeats. */
static void print_lines(const char *heading, struct words *lines)
{
	printf("%s:%s\n", heading, lines->count ? "" : " none");
	if (lines->count)
		qsort(lines->items, lines->count, sizeof(*lines->items), by_text);
	for (size_t i = 0; i < lines->count; i++) {
		if (i && !strcmp(lines->items[i], lines->items[i - 1]))
			continue;
		print_escaped("  ", lines->items[i]);
	}
}

static GElf_Shdr find_section(Elf *elf, const char *wanted, Elf_Scn **section)
{
	GElf_Shdr header;
	size_t names;

	*section = NULL;
	while (!elf_getshdrstrndx(elf, &names) && (*section = elf_nextscn(elf, *section))) {
		const char *name = gelf_getshdr(*section, &header)
					   ? elf_strptr(elf, names, header.sh_name)
					   : NULL;

		if (name && !strcmp(name, wanted))
			return header;
	}
	return (GElf_Shdr){0};
}

static bool imports(Elf *elf, const char *part_of_name)
{
	Elf_Scn *section;
	const GElf_Shdr header = find_section(elf, ".dynsym", &section);
	Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
	GElf_Sym symbol;

	for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
		const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);

		if (name && strstr(name, "lttng_ust") && strstr(name, part_of_name))
			return true;
	}
	return false;
}

/* Every traced program has the tracer's own events. Few of them use tracef and tracelog. */
static bool is_worth_listing(Elf *elf, const char *name)
{
	if (after_prefix(name, "lttng_ust_tracef:"))
		return imports(elf, "tracef");
	if (after_prefix(name, "lttng_ust_tracelog:"))
		return imports(elf, "tracelog");
	return !event_is_bookkeeping(name);
}

static void add_event(struct listing *listing, const struct lttng_ust_schema_event *event)
{
	struct lttng_ust_ctl_marker_format *marker = NULL;
	struct text detail = {0};
	const char *reason;

	type_text_add_schema(&detail, event);
	if (!lttng_ust_ctl_marker_format_from_uri(event->model_uri, &marker, &reason))
		text_printf(&detail, "%s\"%s\"", detail.length ? "  " : "",
			    lttng_ust_ctl_marker_format_text(marker));
	add_line(marker ? &listing->markers : &listing->tracepoints, event->name,
		 text_string(&detail));
	lttng_ust_ctl_marker_format_destroy(marker);
	text_fini(&detail);
}

/* False unless the report is whole. */
static bool read_report(struct listing *listing, Elf *elf, int fd)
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

		if (!is_worth_listing(elf, name))
			continue;
		if (event)
			add_event(listing, event);
		else
			add_line(&listing->tracepoints, name,
				 "(its provider is not linked in: preload or open it)");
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

	is_ready = libraries_arrange(path, folder, &helpers, false) &&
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

static bool run_reporter(struct listing *listing, Elf *elf, const char *path,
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
	if (!status && !read_report(listing, elf, fd))
		status = W_EXITCODE(EXIT_FAILURE, 0);
	if (status)
		explain_failure(path, status, output);
	free(output);
	if (fd >= 0)
		close(fd);
	return !status;
}

/* Runs nothing of a binary that has nothing to do with the tracer. */
static bool add_events(struct listing *listing, const struct probe_binary *binary, const char *path)
{
	Elf_Scn *section;
	const GElf_Shdr sites = find_section(binary->elf, "lttng_ust_tracepoints_ptrs", &section);
	const struct report_request request = {REPORT_MAGIC, sites.sh_addr, sites.sh_size};
	struct path found;

	if (!binary_needs_libraries(binary) ||
	    !(sites.sh_size || imports(binary->elf, "_register") ||
	      imports(binary->elf, "_marker") || needs(path, TRACER_LIBRARY, &found)))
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
	return run_reporter(listing, binary->elf, path, &request);
}

static void add_probe_targets(struct listing *listing, const struct probe_binary *binary)
{
	for (size_t i = 0; i < binary->site_count; i++) {
		char *name = format("%s:%s", binary->sites[i].provider, binary->sites[i].name);

		add_line(&listing->sites, name, binary->sites[i].operands);
		free(name);
	}
	for (size_t i = 0; i < binary->function_count; i++) {
		const char *symbol = binary->functions[i].name;
		char *demangled = probe_demangle(symbol);

		add_line(&listing->functions, demangled ? demangled : symbol, "");
		free(demangled);
	}
}

int list_binary(const char *name)
{
	struct listing listing = {0};
	struct path path;
	struct probe_binary *binary = open_program(name, &path);
	bool has_events;

	if (!binary)
		return CLI_FAILED;
	has_events = add_events(&listing, binary, path.text);
	add_probe_targets(&listing, binary);
	probe_binary_close(binary);
	if (has_events) {
		print_lines("Tracepoints (record -e)", &listing.tracepoints);
		print_lines("Markers (record -e)", &listing.markers);
	}
	print_lines("SDT sites (record --sdt)", &listing.sites);
	print_lines("Functions (record --probe)", &listing.functions);
	words_fini(&listing.tracepoints);
	words_fini(&listing.markers);
	words_fini(&listing.sites);
	words_fini(&listing.functions);
	if (fflush(stdout)) {
		cli_message("cannot write the list: %m");
		return CLI_FAILED;
	}
	return has_events ? CLI_OK : CLI_FAILED;
}
