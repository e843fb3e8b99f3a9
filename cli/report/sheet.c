#include "cli/report/sheet.h"

#include <math.h>

#include "cli/trace/render.h"

struct column {
	struct text cell;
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
		text_add_escaped(cell, text_string(&plain), ESCAPE_CSV_AGAIN);
		text_fini(&plain);
	}
}

/* With a field it fills the cells of a struct's members. Without, it adds their columns. */
static void visit(struct sheet *sheet, struct value value)
{
	struct text *path = &sheet->path;
	const size_t prefix_length = path->length;

	for (size_t i = 0; i < value.shape->child_count; i++) {
		const struct value member = value_member(value, i);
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
	path->length = prefix_length;
}

void sheet_add_columns(struct sheet *sheet, const struct shape *shape)
{
	sheet->columns.record_size = sizeof(struct column);
	visit(sheet, (struct value){.shape = shape});
}

void sheet_add_cells(struct sheet *sheet, struct value value, struct text *out)
{
	if (value.field)
		visit(sheet, value);
	for (size_t i = 0; i < sheet->columns.count; i++) {
		struct column *column = sheet->columns.records[i];

		text_add(out, ",");
		text_add_bytes(out, column->cell.bytes, column->cell.length);
		column->cell.length = 0;
	}
}

void sheet_add_heading(struct text *out, struct map *taken, const char *prefix, const char *name)
{
	char *heading = must(strdup(name));

	while (map_find(taken, heading, strlen(heading))) {
		char *longer = format("%s%s", prefix, heading);

		free(heading);
		heading = longer;
	}
	map_add(taken, heading, strlen(heading));
	if (heading[strspn(heading, "abcdefghijklmnopqrstuvwxyz_")])
		text_add_escaped(out, heading, ESCAPE_CSV);
	else
		text_add(out, heading);
	free(heading);
}

void sheet_add_headings(const struct sheet *sheet, struct text *out, struct map *taken,
			const char *prefix)
{
	for (size_t i = 0; i < sheet->columns.count; i++) {
		text_add(out, ",");
		sheet_add_heading(out, taken, prefix,
				  map_key(&sheet->columns, sheet->columns.records[i]));
	}
}

void sheet_fini(struct sheet *sheet)
{
	for (size_t i = 0; i < sheet->columns.count; i++)
		text_fini(&((struct column *)sheet->columns.records[i])->cell);
	map_fini(&sheet->columns);
	text_fini(&sheet->path);
}
