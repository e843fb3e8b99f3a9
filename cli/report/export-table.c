/* CSV: a row for each event of one name, and a column for each of its contexts and fields. */
#include <math.h>

#include "cli/base/message.h"
#include "cli/base/status.h"
#include "cli/report/export.h"
#include "cli/trace/render.h"
#include "common/schema/bookkeeping.h"

#define CONTEXT_PREFIX "$ctx."

/* The key is its heading. */
struct column {
	struct text cell;
};

/* The layouts of one name may differ, so the columns are those of any of them. */
struct sheet {
	const char *name;
	struct map columns;
	struct text path;
};

static void add_cell(struct text *cell, struct value value)
{
	struct text plain = {0};
	size_t length;

	if (value.shape->kind == SHAPE_STRING) {
		const char *string = value_string(value, &length);

		text_add_escaped_bytes(cell, string, length, ESCAPE_CSV);
	} else if (shape_is_integer(value.shape) && !value.shape->is_enum) {
		render_json_value(cell, value);
	} else if ((value.shape->kind == SHAPE_FLOAT || value.shape->kind == SHAPE_DOUBLE) &&
		   isfinite(value_real(value))) {
		render_value(cell, value);
	} else {
		render_value(&plain, value);
		text_add_escaped(cell, text_string(&plain), ESCAPE_CSV);
		text_fini(&plain);
	}
}

/* With a field it fills the cells of a struct's members. Without, it adds their columns. */
static void visit(struct sheet *sheet, struct value value)
{
	struct text *path = &sheet->path;
	size_t prefix_length = path->length;

	for (size_t i = 0; i < value.shape->child_count; i++) {
		struct value member = value_member(value, i);
		struct column *column;

		if (member.shape->is_implied)
			continue;
		path->length = prefix_length;
		text_add(path, member.shape->name);
		if (member.shape->kind == SHAPE_STRUCT) {
			text_add(path, ".");
			visit(sheet, member);
			continue;
		}
		column = map_find(&sheet->columns, path->bytes, path->length);
		if (!member.field && !column)
			map_add(&sheet->columns, path->bytes, path->length);
		else if (member.field && column && !column->cell.length)
			add_cell(&column->cell, value_selected(member));
	}
}

static void visit_event(struct sheet *sheet, struct value context, struct value payload)
{
	sheet->path.length = 0;
	text_add(&sheet->path, CONTEXT_PREFIX);
	visit(sheet, context);
	sheet->path.length = 0;
	visit(sheet, payload);
}

static void write_headings(struct sheet *sheet, const struct catalog *catalog, struct text *out)
{
	for (size_t i = 0; sheet->name && i < catalog->count; i++) {
		const struct event_type *type = catalog->types[i];

		if (!strcmp(type->name, sheet->name))
			visit_event(sheet, (struct value){.shape = &type->channel->context},
				    (struct value){.shape = &type->payload});
	}
	text_add(out, "time_ns,seconds,cpu_id");
	for (size_t i = 0; i < sheet->columns.count; i++) {
		const char *heading = map_key(&sheet->columns, sheet->columns.records[i]);
		const char *bare = after_prefix(heading, CONTEXT_PREFIX);

		text_add(out, ",");
		text_add_escaped(out,
				 bare && !map_find(&sheet->columns, bare, strlen(bare)) ? bare
											: heading,
				 ESCAPE_CSV);
	}
	text_add(out, "\r\n");
}

static void write_row(struct sheet *sheet, const struct record *record, int64_t origin_ns,
		      struct text *out)
{
	visit_event(sheet, record->context, record->payload);
	text_add_signed(out, record->time_ns);
	text_add(out, ",");
	text_add_fixed(out, elapsed_ns(origin_ns, record->time_ns), 9);
	text_add(out, ",");
	if (record->cpu != ID_UNKNOWN)
		text_add_signed(out, record->cpu);
	for (size_t i = 0; i < sheet->columns.count; i++) {
		struct column *column = sheet->columns.records[i];

		text_add(out, ",");
		text_add_bytes(out, column->cell.bytes, column->cell.length);
		column->cell.length = 0;
	}
	text_add(out, "\r\n");
}

/* The tracer's own notes would make every trace one of several types. */
static bool is_wanted(const struct selection *selection, const struct record *record)
{
	return selection->included.count || !event_is_bookkeeping(record->type->name);
}

static int write_rows(struct sheet *sheet, const struct selection *selection, struct reader *reader,
		      struct output *output)
{
	bool has_losses = false;

	for (const struct record *record; output_pass(output) && (record = reader_next(reader));) {
		if (!selection_accepts(selection, record))
			continue;
		has_losses |= !record->type;
		if (!record->type || !is_wanted(selection, record))
			continue;
		if (!sheet->name) {
			sheet->name = record->type->name;
			write_headings(sheet, reader_catalog(reader), &output->text);
		} else if (strcmp(sheet->name, record->type->name) != 0) {
			reader_hide_progress(reader);
			cli_message("a CSV file holds one event type, but the trace has %s and %s; "
				    "choose one with -e",
				    sheet->name, record->type->name);
			return CLI_USAGE;
		}
		write_row(sheet, record, reader_origin_ns(reader), &output->text);
	}
	reader_hide_progress(reader);
	if (!sheet->name) {
		write_headings(sheet, reader_catalog(reader), &output->text);
		cli_message("no event was selected, so the table has no rows");
	}
	if (has_losses)
		cli_message("the trace lost events, so rows may be missing");
	return CLI_OK;
}

int export_table(const struct query *options, struct reader *reader, struct output *output)
{
	struct sheet sheet = {.columns = {.record_size = sizeof(struct column)}};
	int status = write_rows(&sheet, &options->selection, reader, output);

	for (size_t i = 0; i < sheet.columns.count; i++)
		text_fini(&((struct column *)sheet.columns.records[i])->cell);
	map_fini(&sheet.columns);
	text_fini(&sheet.path);
	return status;
}
