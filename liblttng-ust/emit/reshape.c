/*
 * Rewrites a payload without its hidden fields, or with columns in place of rows of structs.
 * The order of the columns is the one that flat_schema_create() declares.
 */
#include "liblttng-ust/emit/reshape.h"

#include "common/schema/flatten.h"
#include "liblttng-ust/emit/failure.h"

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

static bool gather_member(struct column *column, struct walk *walk)
{
	const struct lttng_ust_schema_field *field = column->chain[column->last];
	const unsigned char *start = walk->at, *end;

	if (!walk_skip_field(walk, field))
		return false;
	end = walk->at;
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
static bool gather(struct column *column, uint32_t level, struct walk *walk)
{
	const struct lttng_ust_schema_struct *structure = column->chain[level]->structure;
	uint64_t count;

	if (level == column->last)
		return gather_member(column, walk);
	if (!walk_enter(walk, column->chain[level], &count))
		return false;
	for (; count; count--) {
		const unsigned char *start = walk->at;

		for (uint32_t i = 0; i < structure->field_count; i++) {
			const struct lttng_ust_schema_field *member = &structure->fields[i];

			if (!(member == column->chain[level + 1] ? gather(column, level + 1, walk)
								 : walk_skip_field(walk, member)))
				return false;
		}
		if (walk->at == start)
			break;
	}
	return true;
}

static void write_column(struct output *output, struct column *column, const struct walk *rows,
			 unsigned int element_size)
{
	struct walk walk = *rows;
	uint32_t count;

	column->output = NULL;
	column->size = 0;
	gather(column, 0, &walk);
	count = (uint32_t)(column->size / element_size);
	flush(output);
	output->cursor =
		lttng_ust_stage_elements(output->stage, output->cursor, &count, 1, sizeof(count));
	walk = *rows;
	column->output = output;
	gather(column, 0, &walk);
}

static void write_columns(struct output *output, struct column *column, uint32_t level,
			  const struct walk *rows)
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
				 struct walk *walk)
{
	struct column column = {.chain = {field}};
	const struct walk rows = *walk;

	if (!walk_skip_field(walk, field))
		return false;
	if (field_is_sequence(field))
		append(output, rows.at, rows.at + field->length_size);
	write_columns(output, &column, 0, &rows);
	return true;
}

static bool write_fields(struct output *output, const struct lttng_ust_schema_field *fields,
			 uint32_t count, struct walk *walk);

static bool write_field(struct output *output, const struct lttng_ust_schema_field *field,
			struct walk *walk)
{
	const unsigned char *start = walk->at;
	uint64_t count = 0;

	if (field_is_hidden(field))
		return walk_skip_field(walk, field);
	if (output->flatten && flat_has_columns(field))
		return write_table(output, field, walk);
	if (!(field_has_members(field) ? walk_enter(walk, field, &count)
				       : walk_skip_field(walk, field)))
		return false;
	append(output, start, walk->at);
	for (; count; count--) {
		start = walk->at;
		if (!write_fields(output, field->structure->fields, field->structure->field_count,
				  walk))
			return false;
		if (walk->at == start)
			break;
	}
	return true;
}

static bool write_fields(struct output *output, const struct lttng_ust_schema_field *fields,
			 uint32_t count, struct walk *walk)
{
	for (uint32_t i = 0; i < count; i++) {
		if (!write_field(output, &fields[i], walk))
			return false;
	}
	return true;
}

unsigned char *payload_reshape(const struct lttng_ust_schema_event *schema,
			       const struct payload *payload, bool has_hidden, bool flatten,
			       struct lttng_ust_stage *stage, unsigned char *cursor)
{
	struct walk walk = {payload->start, payload->end, has_hidden, 0};
	struct output output = {.stage = stage, .cursor = cursor, .flatten = flatten};

	/* A payload that is short of its schema would spoil the trace. */
	if (!write_fields(&output, schema->fields, schema->field_count, &walk))
		stage_fail(stage, RING_LOSS_MALFORMED);
	flush(&output);
	return output.cursor;
}
