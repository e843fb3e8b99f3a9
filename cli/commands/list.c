/* lttng-ust list: the table of a trace's events. A binary goes to list_binary(). */
#include <inttypes.h>
#include <sys/stat.h>

#include "cli/base/message.h"
#include "cli/commands/reading.h"
#include "cli/loader/list-binary.h"
#include "cli/trace/type-text.h"

#define MAX_NAME_WIDTH 48

static void print_row(struct text *out, const struct event_type *type, int name_width)
{
	struct text fields = {0};
	size_t start_off;

	text_printf(out, "%5" PRIu64 "  ", type->id);
	start_off = out->length;
	text_add_escaped(out, type->name, ESCAPE_BARE);
	text_align(out, start_off, -name_width);
	if (type->payload.size == SHAPE_SIZE_VARIES)
		text_add(out, "  varies");
	else
		text_printf(out, "  %6" PRId64, type->payload.size);
	type_text_add_members(&fields, &type->payload);
	text_add(out, type->format || fields.length ? "  " : "");
	if (type->format)
		text_add_escaped(out, lttng_ust_ctl_marker_format_text(type->format),
				 ESCAPE_QUOTED);
	else
		text_add_escaped(out, text_string(&fields), ESCAPE_BARE);
	text_add(out, "\n");
	text_fini(&fields);
}

static void print_json(struct text *out, const struct event_type *type)
{
	text_printf(out, "{\"id\":%" PRIu64 ",\"name\":", type->id);
	text_add_escaped(out, type->name, ESCAPE_JSON);
	if (type->payload.size == SHAPE_SIZE_VARIES)
		text_add(out, ",\"size\":null");
	else
		text_printf(out, ",\"size\":%" PRId64, type->payload.size);
	if (type->format) {
		text_add(out, ",\"format\":");
		text_add_escaped(out, lttng_ust_ctl_marker_format_text(type->format), ESCAPE_JSON);
	}
	text_add(out, ",\"fields\":");
	type_text_add_json(out, &type->payload);
	text_add(out, "}\n");
}

/* Each channel numbers its events for itself, so each gets a table. */
static void print_types(const struct query *options, const struct catalog *catalog,
			struct output *output)
{
	const struct channel_type *channel = NULL;
	size_t name_width = strlen("NAME");

	for (size_t i = 0; i < catalog->count; i++) {
		size_t length = strlen(catalog->types[i]->name);

		if (selection_names(&options->selection, catalog->types[i]) &&
		    length > name_width && length <= MAX_NAME_WIDTH)
			name_width = length;
	}
	for (size_t i = 0; i < catalog->count && output_pass(output); i++) {
		const struct event_type *type = catalog->types[i];

		if (!selection_names(&options->selection, catalog->types[i]))
			continue;
		if (options->as_json) {
			print_json(&output->text, type);
			continue;
		}
		if (type->channel != channel) {
			output_style(output, STYLE_HEADING);
			text_printf(&output->text, "%s   ID  %-*s    SIZE  FORMAT OR FIELDS",
				    channel ? "\n" : "", (int)name_width, "NAME");
			output_style(output, STYLE_PLAIN);
			text_add(&output->text, "\n");
			channel = type->channel;
		}
		print_row(&output->text, type, (int)name_width);
	}
}

static int list_file(const struct query *options)
{
	const struct list_wishes wishes = {&options->selection.included,
					   &options->selection.excluded, options->as_json};

	return list_binary(options->trace, &wishes);
}

static int run(struct query *options)
{
	struct output output;
	struct reader *reader;
	struct stat file;
	int status;

	if (!stat(options->trace, &file) && !S_ISDIR(file.st_mode))
		return list_file(options);
	status = reading_open(options, &reader);
	if (status)
		return status;
	output_open_stdout(&output, options->colour, false);
	print_types(options, reader_catalog(reader), &output);
	status = output_close(&output, true) && reader_finish(reader) ? CLI_OK : CLI_FAILED;
	reader_close(reader);
	return status;
}

int command_list(int argc, char **argv)
{
	static const struct command_line line = {
		.synopsis =
			"list [OPTION]... TRACE\n"
			"       lttng-ust list [OPTION]... BINARY\n"
			"Shows a trace's events, with their IDs, sizes, and formats or fields; or "
			"the\n"
			"tracepoints, markers, SDT sites and functions of a program or a library.",
		.tables = {naming_options, printing_options},
		.examples = "  lttng-ust list trace\n"
			    "  lttng-ust list ./server\n",
		.statuses = READING_STATUSES,
	};

	query.trace_count = 1;
	return reading_main(&line, run, argc, argv);
}
