/*
 * Preloaded into a binary to report its events. Only constructors can tell what those are. This
 * library's comes after those of the binary's libraries: it calls the binary's own, reports, and
 * ends the process, which so never reaches its entry point.
 */
#include <fcntl.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <lttng/tracepoint-types.h>
#include <lttng/ust-event.h>

#include "cli/loader/report.h"
#include "common/wire/fields.h"

typedef void (*constructor)(int argc, char **argv, char **envp);

static void run_constructors(const struct link_map *binary, int argc, char **argv)
{
	const constructor *array = NULL;
	size_t count = 0;

	for (const ElfW(Dyn) *entry = binary->l_ld; entry->d_tag != DT_NULL; entry++) {
		if (entry->d_tag == DT_INIT)
			((constructor)(binary->l_addr + entry->d_un.d_ptr))(argc, argv, environ);
		else if (entry->d_tag == DT_INIT_ARRAY)
			array = (const constructor *)(binary->l_addr + entry->d_un.d_ptr);
		else if (entry->d_tag == DT_INIT_ARRAYSZ)
			count = entry->d_un.d_val / sizeof(*array);
	}
	for (size_t i = 0; array && i < count; i++)
		array[i](argc, argv, environ);
}

static int by_name(const void *a, const void *b)
{
	return strcmp((*(struct lttng_ust_schema_event *const *)a)->name,
		      (*(struct lttng_ust_schema_event *const *)b)->name);
}

static void report_site_if_unserved(struct buffer *out, const struct lttng_ust_tracepoint *site,
				    struct lttng_ust_schema_event **events, size_t count)
{
	char name[LTTNG_UST_MAX_NAME_LENGTH + 1];
	const struct lttng_ust_schema_event wanted = {.name = name}, *key = &wanted;

	snprintf(name, sizeof(name), "%s:%s", site->provider_name, site->event_name);
	if (!bsearch(&key, events, count, sizeof(*events), by_name)) {
		wire_put_u32(out, REPORT_UNSERVED);
		wire_put_text(out, name);
	}
}

static bool report(FILE *out, const struct link_map *binary, const struct report_request *request)
{
	const struct lttng_ust_tracepoint *const *sites =
		(const void *)(uintptr_t)(binary->l_addr + request->sites_address);
	struct lttng_ust_schema_event **events;
	struct buffer entries = {0};
	size_t count;

	if (lttng_ust_event_list(&events, &count))
		return false;
	qsort(events, count, sizeof(*events), by_name);
	for (size_t i = 0; i < count; i++) {
		wire_put_u32(&entries, REPORT_EVENT);
		wire_put_event(&entries, events[i]);
	}
	for (size_t i = 0; i < request->sites_size / sizeof(*sites); i++) {
		if (sites[i])
			report_site_if_unserved(&entries, sites[i], events, count);
	}
	wire_put_u32(&entries, REPORT_END);
	return !entries.failed && fwrite(entries.data, entries.size, 1, out) && !fflush(out);
}

__attribute__((constructor)) static void report_and_exit(int argc, char **argv)
{
	const struct link_map *binary = _r_debug.r_map;
	const pid_t self = getpid();
	struct report_request request;
	FILE *out;

	if (read(REPORT_FD, &request, sizeof(request)) != sizeof(request) ||
	    request.magic != REPORT_MAGIC) {
		fputs(REPORTER_LIBRARY " is only for `lttng-ust list`\n", stderr);
		_exit(EXIT_FAILURE);
	}
	fcntl(REPORT_FD, F_SETFD, FD_CLOEXEC);
	run_constructors(binary, argc, argv);
	/* A constructor may have forked. */
	out = getpid() == self ? fdopen(REPORT_FD, "a") : NULL;
	_exit(out && report(out, binary, &request) ? EXIT_SUCCESS : EXIT_FAILURE);
}
