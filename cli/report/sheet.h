/* The columns of a CSV file that hold events' contexts and fields, and one row of their cells. */
#ifndef CLI_REPORT_SHEET_H
#define CLI_REPORT_SHEET_H

#include "cli/trace/reader.h"

/* The layouts of one name may differ, so the columns are those of any. Starts as zeros. */
struct sheet {
	struct map columns; /* by the field's path */
	struct text path;
};

/* Adds the columns for a struct's members. */
void sheet_add_columns(struct sheet *sheet, const struct shape *shape);

/* Adds a comma and the cell for each column. */
void sheet_add_cells(struct sheet *sheet, struct value value, struct text *out);

/* Adds the name as a heading, with the prefix before it while it is among those `taken`. */
void sheet_add_heading(struct text *out, struct map *taken, const char *prefix, const char *name);

/* Adds a comma and a heading for each column. */
void sheet_add_headings(const struct sheet *sheet, struct text *out, struct map *taken,
			const char *prefix);

void sheet_fini(struct sheet *sheet);

#endif
