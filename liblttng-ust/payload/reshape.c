/*
 * Rewrites a payload without its hidden fields, or with columns in place of rows of structs.
 * The order of the columns is the one that flat-schema.c declares.
 */
#include "liblttng-ust/payload/layout.h"

struct output {
	struct lttng_ust_stage *stage;
	unsigned char *cursor;
	const unsigned char *pending; /* adjacent pieces are appended at once */
	size_t pending_size;
	bool flatten;
};

/* One member of every struct in an array or sequence, however deep. */
struct column {
	const struct lttng_ust_schema_field *chain[LTTNG_UST_MAX_NESTING + 1];
	uint32_t last;
	bool lengths;          /* of the member, which is a sequence, in place of its elements */
	struct output *output; /* NULL only measures */
	uint64_t size;
};

static void flush(struct output *output)
{
	if (output->pending_size)
		output->cursor = lttng_ust_stage_elements(output->stage, output->cursor,
							  output->pending, output->pending_size, 1);
	output->pending = NULL;
	output->pending_size = 0;
}

static void append(struct output *output, const unsigned char *start, const unsigned char *end)
{
	if (!output->pending || output->pending + output->pending_size != start) {
		flush(output);
		output->pending = start;
	}
	output->pending_size += (size_t)(end - start);
}

static bool gather_member(struct column *column, struct reader *reader)
{
	const struct lttng_ust_schema_field *field = column->chain[column->last];
	const unsigned char *start = reader->at, *end;

	if (!reader_skip_field(reader, field))
		return false;
	end = reader->at;
	if (column->lengths)
		end = start + field->length_size;
	else if (field_is_sequence(field))
		start += field->length_size;
	column->size += (uint64_t)(end - start);
	if (column->output)
		append(column->output, start, end);
	return true;
}

/* Passes over the field at `level` of the chain. */
static bool gather(struct column *column, uint32_t level, struct reader *reader)
{
	const struct lttng_ust_schema_struct *structure = column->chain[level]->structure;
	uint64_t count;

	if (level == column->last)
		return gather_member(column, reader);
	if (!reader_enter(reader, column->chain[level], &count))
		return false;
	for (; count; count--) {
		const unsigned char *start = reader->at;

		for (uint32_t i = 0; i < structure->field_count; i++) {
			const struct lttng_ust_schema_field *member = &structure->fields[i];

			if (!(member == column->chain[level + 1]
				      ? gather(column, level + 1, reader)
				      : reader_skip_field(reader, member)))
				return false;
		}
		if (reader->at == start)
			break;
	}
	return true;
}

static void write_column(struct output *output, struct column *column, const struct reader *rows,
			 unsigned int element_size)
{
	struct reader reader = *rows;
	uint32_t count;

	column->output = NULL;
	column->size = 0;
	gather(column, 0, &reader);
	count = (uint32_t)(column->size / element_size);
	flush(output);
	output->cursor =
		lttng_ust_stage_elements(output->stage, output->cursor, &count, 1, sizeof(count));
	reader = *rows;
	column->output = output;
	gather(column, 0, &reader);
}

static void write_columns(struct output *output, struct column *column, uint32_t level,
			  const struct reader *rows)
{
	const struct lttng_ust_schema_struct *structure = column->chain[level]->structure;

	for (uint32_t i = 0; i < structure->field_count; i++) {
		const struct lttng_ust_schema_field *member = &structure->fields[i];

		if (field_is_hidden(member))
			continue;
		column->chain[level + 1] = member;
		column->last = level + 1;
		column->lengths = true;
		if (field_is_sequence(member))
			write_column(output, column, rows, member->length_size);
		column->lengths = false;
		if (field_has_members(member))
			write_columns(output, column, level + 1, rows);
		else
			write_column(output, column, rows,
				     member->kind == LTTNG_UST_KIND_STRING ? 1 : member->size);
	}
}

static NOINLINE bool write_table(struct output *output, const struct lttng_ust_schema_field *field,
				 struct reader *reader)
{
	struct column column = {.chain = {field}};
	const struct reader rows = *reader;

	if (!reader_skip_field(reader, field))
		return false;
	if (field_is_sequence(field))
		append(output, rows.at, rows.at + field->length_size);
	write_columns(output, &column, 0, &rows);
	return true;
}

static bool write_fields(struct output *output, const struct lttng_ust_schema_field *fields,
			 uint32_t count, struct reader *reader);

static bool write_field(struct output *output, const struct lttng_ust_schema_field *field,
			struct reader *reader)
{
	const unsigned char *start = reader->at;
	uint64_t count = 0;

	if (field_is_hidden(field))
		return reader_skip_field(reader, field);
	if (output->flatten && layout_has_columns(field))
		return write_table(output, field, reader);
	if (!(field_has_members(field) ? reader_enter(reader, field, &count)
				       : reader_skip_field(reader, field)))
		return false;
	append(output, start, reader->at);
	for (; count; count--) {
		start = reader->at;
		if (!write_fields(output, field->structure->fields, field->structure->field_count,
				  reader))
			return false;
		if (reader->at == start)
			break;
	}
	return true;
}

static bool write_fields(struct output *output, const struct lttng_ust_schema_field *fields,
			 uint32_t count, struct reader *reader)
{
	for (uint32_t i = 0; i < count; i++) {
		if (!write_field(output, &fields[i], reader))
			return false;
	}
	return true;
}

unsigned char *payload_reshape(const struct lttng_ust_schema_event *schema,
			       const struct payload *payload, bool has_hidden, bool flatten,
			       struct lttng_ust_stage *stage, unsigned char *cursor)
{
	struct reader reader = {payload->start, payload->end, has_hidden};
	struct output output = {.stage = stage, .cursor = cursor, .flatten = flatten};

	/* A payload that is short of its schema would spoil the trace: overflow, so as to lose it.
	 */
	if (!write_fields(&output, schema->fields, schema->field_count, &reader))
		return lttng_ust_stage_elements(stage, output.cursor, NULL, SIZE_MAX / 2, 1);
	flush(&output);
	return output.cursor;
}

static bool any_columns(const struct lttng_ust_schema_field *fields, uint32_t count)
{
	for (const struct lttng_ust_schema_field *field = fields; count; count--, field++) {
		if (field_has_members(field) && !field_is_hidden(field) &&
		    (layout_has_columns(field) ||
		     any_columns(field->structure->fields, field->structure->field_count)))
			return true;
	}
	return false;
}

bool flat_schema_has_columns(const struct lttng_ust_schema_event *schema)
{
	return any_columns(schema->fields, schema->field_count);
}
