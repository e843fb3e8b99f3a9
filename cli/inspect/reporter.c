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

#include "cli/inspect/report.h"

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

static void describe_fields(FILE *out, const struct lttng_ust_schema_field *fields, uint32_t count);

static void describe_element(FILE *out, const struct lttng_ust_schema_field *field)
{
	if (field->structure) {
		fputs("{ ", out);
		describe_fields(out, field->structure->fields, field->structure->field_count);
		fputs(" }", out);
	} else if (field->kind == LTTNG_UST_KIND_STRING) {
		fputs("string", out);
	} else if (field->kind == LTTNG_UST_KIND_FLOAT) {
		fputs(field->size == sizeof(float) ? "float" : "double", out);
	} else if (field->kind == LTTNG_UST_KIND_ENUM) {
		fprintf(out, "enum %s", field->enumeration->name);
	} else if (field->flags & LTTNG_UST_FLAG_TEXT) {
		fputs("char", out);
	} else {
		fprintf(out, "%c%d", field->flags & LTTNG_UST_FLAG_SIGNED ? 's' : 'u',
			8 * field->size);
	}
}

static void describe_fields(FILE *out, const struct lttng_ust_schema_field *fields, uint32_t count)
{
	for (const struct lttng_ust_schema_field *field = fields; count; count--, field++) {
		if (field != fields)
			fputs(", ", out);
		describe_element(out, field);
		fprintf(out, " %s", field->name);
		if (field->kind == LTTNG_UST_KIND_ARRAY ||
		    field->kind == LTTNG_UST_KIND_STRUCT_ARRAY)
			fprintf(out, "[%u]", field->count);
		if (field->kind == LTTNG_UST_KIND_SEQUENCE ||
		    field->kind == LTTNG_UST_KIND_STRUCT_SEQUENCE)
			fputs("[]", out);
		if (field->flags & LTTNG_UST_FLAG_HIDDEN)
			fputs(" (filters only)", out);
	}
}

static void report_event(FILE *out, const struct lttng_ust_schema_event *event)
{
	fprintf(out, "%s%c", event->name, 0);
	describe_fields(out, event->fields, event->field_count);
	fprintf(out, "%c%s%c", 0, event->model_uri ? event->model_uri : "", 0);
}

static int by_name(const void *a, const void *b)
{
	return strcmp((*(struct lttng_ust_schema_event *const *)a)->name,
		      (*(struct lttng_ust_schema_event *const *)b)->name);
}

static void report_site_if_unserved(FILE *out, const struct lttng_ust_tracepoint *site,
				    struct lttng_ust_schema_event **events, size_t count)
{
	char name[LTTNG_UST_MAX_NAME_LENGTH + 1];
	const struct lttng_ust_schema_event wanted = {.name = name}, *key = &wanted;

	snprintf(name, sizeof(name), "%s:%s", site->provider_name, site->event_name);
	if (!bsearch(&key, events, count, sizeof(*events), by_name))
		fprintf(out, "%s%c(its provider is not linked in: preload or open it)%c%c", name, 0,
			0, 0);
}

static bool report(FILE *out, const struct link_map *binary, const struct report_request *request)
{
	const struct lttng_ust_tracepoint *const *sites =
		(const void *)(uintptr_t)(binary->l_addr + request->sites_address);
	struct lttng_ust_schema_event **events;
	size_t count;

	if (lttng_ust_event_list(&events, &count))
		return false;
	qsort(events, count, sizeof(*events), by_name);
	for (size_t i = 0; i < count; i++)
		report_event(out, events[i]);
	for (size_t i = 0; i < request->sites_size / sizeof(*sites); i++) {
		if (sites[i])
			report_site_if_unserved(out, sites[i], events, count);
	}
	return fputc(0, out) != EOF && !fflush(out);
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
