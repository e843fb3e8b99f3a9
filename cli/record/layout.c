#include "cli/record/layout.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "cli/util.h"

/* More than a packet holds. Sizes stop here, so that their sums and products cannot overflow. */
#define HUGE_SIZE UINT32_MAX
#define VARIES UINT64_MAX

enum step_kind {
	STEP_END,
	STEP_STRING,
	STEP_DYNAMIC,
	STEP_ELEMENTS, /* a count, then elements of `element_size` */
	STEP_REPEAT,   /* the next `body_steps` steps, for each struct of an array or sequence */
};

struct step {
	uint32_t bytes_before; /* of fields whose size is fixed */
	uint8_t kind;
	uint8_t length_size; /* 0 for an array */
	uint32_t array_count;
	uint32_t element_size;
	uint32_t body_steps;
};

struct layout {
	uint32_t step_count;
	struct step steps[];
};

struct builder {
	struct layout *layout;
	uint32_t capacity;
	uint64_t pending_bytes;
};

static uint64_t saturate(uint64_t size)
{
	return size < HUGE_SIZE ? size : HUGE_SIZE;
}

static uint64_t fixed_size(const struct lttng_ust_schema_field *field);

static uint64_t struct_size(const struct lttng_ust_schema_struct *structure)
{
	uint64_t total = 0;

	for (uint32_t i = 0; i < structure->field_count; i++) {
		const uint64_t size = fixed_size(&structure->fields[i]);

		if (size == VARIES)
			return VARIES;
		total = saturate(total + size);
	}
	return total;
}

static uint64_t fixed_size(const struct lttng_ust_schema_field *field)
{
	uint64_t size;

	if (field->flags & LTTNG_UST_FLAG_HIDDEN)
		return 0;
	switch (field->kind) {
	case LTTNG_UST_KIND_INTEGER:
	case LTTNG_UST_KIND_FLOAT:
	case LTTNG_UST_KIND_ENUM:
		return field->size;
	case LTTNG_UST_KIND_ARRAY:
		return saturate((uint64_t)field->count * field->size);
	case LTTNG_UST_KIND_STRUCT:
		return struct_size(field->structure);
	case LTTNG_UST_KIND_STRUCT_ARRAY:
		size = field->count ? struct_size(field->structure) : 0;
		return size == VARIES ? VARIES : saturate(size * field->count);
	default:
		return VARIES;
	}
}

static uint32_t add_step(struct builder *builder, struct step step)
{
	const uint32_t idx = builder->layout->step_count;

	if (idx == builder->capacity) {
		builder->capacity = 2 * idx + 1;
		builder->layout = must(realloc(
			builder->layout, sizeof(struct layout) + builder->capacity * sizeof(step)));
	}
	step.bytes_before = builder->pending_bytes;
	builder->pending_bytes = 0;
	builder->layout->steps[idx] = step;
	builder->layout->step_count++;
	return idx;
}

static void add_fields(struct builder *builder, const struct lttng_ust_schema_field *fields,
		       size_t count);

static void add_structs(struct builder *builder, const struct lttng_ust_schema_field *field)
{
	const uint64_t size = struct_size(field->structure);
	const bool is_array = field->kind == LTTNG_UST_KIND_STRUCT_ARRAY;
	const uint32_t idx = add_step(
		builder, (struct step){.kind = size == VARIES ? STEP_REPEAT : STEP_ELEMENTS,
				       .length_size = is_array ? 0 : field->length_size,
				       .array_count = field->count,
				       .element_size = size});

	if (size == VARIES) {
		uint32_t last;

		add_fields(builder, field->structure->fields, field->structure->field_count);
		last = add_step(builder, (struct step){.kind = STEP_END});
		builder->layout->steps[idx].body_steps = last - idx;
	}
}

static void add_fields(struct builder *builder, const struct lttng_ust_schema_field *fields,
		       size_t count)
{
	for (const struct lttng_ust_schema_field *field = fields; count; count--, field++) {
		const uint64_t size = fixed_size(field);

		if (size != VARIES)
			builder->pending_bytes = saturate(builder->pending_bytes + size);
		else if (field->kind == LTTNG_UST_KIND_STRING)
			add_step(builder, (struct step){.kind = STEP_STRING});
		else if (field->kind == LTTNG_UST_KIND_DYNAMIC)
			add_step(builder, (struct step){.kind = STEP_DYNAMIC});
		else if (field->kind == LTTNG_UST_KIND_SEQUENCE)
			add_step(builder, (struct step){.kind = STEP_ELEMENTS,
							.length_size = field->length_size,
							.element_size = field->size});
		else if (field->kind == LTTNG_UST_KIND_STRUCT)
			add_fields(builder, field->structure->fields,
				   field->structure->field_count);
		else
			add_structs(builder, field);
	}
}

struct layout *layout_create(const struct lttng_ust_schema_field *contexts, size_t context_count,
			     const struct lttng_ust_schema_event *schema)
{
	struct builder builder = {.layout = must(calloc(1, sizeof(struct layout)))};

	add_fields(&builder, contexts, context_count);
	add_fields(&builder, schema->fields, schema->field_count);
	add_step(&builder, (struct step){.kind = STEP_END});
	return builder.layout;
}

size_t layout_fixed_size(const struct layout *layout)
{
	return layout->step_count == 1 ? layout->steps[0].bytes_before : SIZE_MAX;
}

static const unsigned char *skip_bytes(const unsigned char *at, const unsigned char *end,
				       uint64_t size)
{
	return size <= (size_t)(end - at) ? at + size : NULL;
}

static const unsigned char *skip_string(const unsigned char *at, const unsigned char *end)
{
	at = memchr(at, 0, end - at);
	return at ? at + 1 : NULL;
}

static const unsigned char *skip_dynamic(const unsigned char *at, const unsigned char *end)
{
	static const uint8_t sizes[] = {0, 1, 2, 4, 8, 1, 2, 4, 8, 4, 8}; /* then a string */

	if (at == end || *at > COUNT(sizes))
		return NULL;
	return *at == COUNT(sizes) ? skip_string(at + 1, end) : skip_bytes(at + 1, end, sizes[*at]);
}

static uint64_t read_count(const unsigned char *at, unsigned int size)
{
	uint64_t count = 0;

	for (unsigned int i = 0; i < size; i++)
		count = count << 8 | at[__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? i : size - 1 - i];
	return count;
}

static const unsigned char *skip_steps(const struct step *step, const unsigned char *at,
				       const unsigned char *end);

static const unsigned char *skip_counted(const struct step *step, const unsigned char *at,
					 const unsigned char *end)
{
	const unsigned char *first = skip_bytes(at, end, step->length_size);
	uint64_t count;

	if (!first)
		return NULL;
	count = step->length_size ? read_count(at, step->length_size) : step->array_count;
	if (count > HUGE_SIZE)
		return NULL;
	if (step->kind == STEP_ELEMENTS)
		return skip_bytes(first, end, count * step->element_size);
	/* A struct whose size varies takes a byte at least, so the packet bounds this loop. */
	for (at = first; at && count; count--)
		at = skip_steps(step + 1, at, end);
	return at;
}

static const unsigned char *skip_steps(const struct step *step, const unsigned char *at,
				       const unsigned char *end)
{
	for (; at; step += 1 + step->body_steps) {
		at = skip_bytes(at, end, step->bytes_before);
		if (!at || step->kind == STEP_END)
			break;
		if (step->kind == STEP_STRING)
			at = skip_string(at, end);
		else if (step->kind == STEP_DYNAMIC)
			at = skip_dynamic(at, end);
		else
			at = skip_counted(step, at, end);
	}
	return at;
}

const unsigned char *layout_skip(const struct layout *layout, const unsigned char *body,
				 const unsigned char *end)
{
	return skip_steps(layout->steps, body, end);
}
