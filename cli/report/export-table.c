/* CSV: a row for each event of one name, and a column for each of its contexts and fields. */
#include "cli/base/message.h"
#include "cli/base/status.h"
#include "cli/report/export.h"
#include "cli/report/sheet.h"
#include "common/schema/bookkeeping.h"

#define CONTEXT_PREFIX "$ctx."

struct csv {
	const char *name;
	struct sheet contexts;
	struct sheet fields;
	bool has_hosts;
};

/* Where names meet, a field keeps its own, then a context. */
static void write_headings(struct csv *csv, const struct catalog *catalog, struct text *out)
{
	static const char *const own[] = {"time_ns", "seconds", "cpu_id", "host"};
	struct text fields = {0}, contexts = {0};
	struct map taken = {0};

	for (size_t i = 0; csv->name && i < catalog->count; i++) {
		if (!strcmp(catalog->types[i]->name, csv->name)) {
			sheet_add_columns(&csv->contexts, catalog->types[i]->context);
			sheet_add_columns(&csv->fields, &catalog->types[i]->payload);
		}
	}
	sheet_add_headings(&csv->fields, &fields, &taken, "_");
	sheet_add_headings(&csv->contexts, &contexts, &taken, CONTEXT_PREFIX);
	for (size_t i = 0; i < ARRAY_SIZE(own) - !csv->has_hosts; i++) {
		text_add(out, i ? "," : "");
		sheet_add_heading(out, &taken, CONTEXT_PREFIX, own[i]);
	}
	text_printf(out, "%s%s\r\n", text_string(&contexts), text_string(&fields));
	text_fini(&contexts);
	text_fini(&fields);
	map_fini(&taken);
}

static void write_row(struct csv *csv, const struct record *record, int64_t origin_ns,
		      struct text *out)
{
	text_add_signed(out, record->time_ns);
	text_add(out, ",");
	text_add_fixed(out, elapsed_ns(origin_ns, record->time_ns), 9);
	text_add(out, ",");
	if (record->cpu != ID_UNKNOWN)
		text_add_signed(out, record->cpu);
	if (csv->has_hosts) {
		text_add(out, ",");
		text_add_escaped(out, record->type->channel->host ?: "", ESCAPE_CSV);
	}
	sheet_add_cells(&csv->contexts, record->context, out);
	sheet_add_cells(&csv->fields, record->payload, out);
	text_add(out, "\r\n");
}

/* The tracer's own notes would make every trace one of several types. */
static bool is_wanted(const struct selection *selection, const struct record *record)
{
	return selection->included.count || !event_is_bookkeeping(record->type->name);
}

static int write_rows(struct csv *csv, const struct selection *selection, struct reader *reader,
		      struct output *output)
{
	bool has_losses = false;

	for (const struct record *record; output_pass(output) && (record = reader_next(reader));) {
		if (!selection_accepts(selection, record))
			continue;
		has_losses |= !record->type;
		if (!record->type || !is_wanted(selection, record))
			continue;
		if (!csv->name) {
			csv->name = record->type->name;
			write_headings(csv, reader_catalog(reader), &output->text);
		} else if (strcmp(csv->name, record->type->name) != 0) {
			reader_hide_progress(reader);
			cli_message("a CSV file holds one event type, but the trace has %s and %s; "
				    "choose one with -e, or ask for --spans",
				    csv->name, record->type->name);
			return CLI_USAGE;
		}
		write_row(csv, record, reader_origin_ns(reader), &output->text);
	}
	reader_hide_progress(reader);
	if (!csv->name) {
		write_headings(csv, reader_catalog(reader), &output->text);
		cli_message("no event was selected, so the table has no rows");
	}
	if (has_losses)
		cli_message("the trace lost events, so rows may be missing");
	else if (catalog_lacks_events(reader_catalog(reader)))
		cli_message("the trace is incomplete, so rows may be missing");
	return CLI_OK;
}

int export_table(const struct query *options, struct reader *reader, struct output *output)
{
	struct csv csv = {.has_hosts = reader_catalog(reader)->has_several_hosts};
	const int status = write_rows(&csv, &options->selection, reader, output);

	sheet_fini(&csv.contexts);
	sheet_fini(&csv.fields);
	return status;
}
