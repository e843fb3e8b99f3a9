#include "liblttng-ust/filter/source.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/filter/trail.h"

static int add_hop(struct source *source, struct hop hop)
{
	struct hop *hops = reallocarray(source->hops, source->hop_count + 1, sizeof(*hops));

	if (!hops)
		return -ENOMEM;
	hop.lead = source->offset;
	source->offset = 0;
	source->hops = hops;
	source->hops[source->hop_count++] = hop;
	return 0;
}

static int add_turn(struct source *source, const struct turn *turn)
{
	uint32_t size;

	for (const struct lttng_ust_schema_field *field = turn->siblings; field != turn->field;
	     field++) {
		size = layout_field_size(field, true);
		if (size != LAYOUT_VARIABLE)
			source->offset += size;
		else if (add_hop(source, (struct hop){.field = field}))
			return -ENOMEM;
	}
	if (!turn->indexed)
		return 0;
	size = layout_element_size(turn->field, true);
	if (layout_field_size(turn->field, true) == LAYOUT_VARIABLE)
		return add_hop(source, (struct hop){0, turn->field, true, size, turn->index});
	source->offset += turn->index * size;
	return 0;
}

/* Known if the event's fields have fixed sizes from the last hop on. */
static uint64_t end_distance(const struct source *source, const struct turn *turn,
			     const struct lttng_ust_schema_event *schema)
{
	const struct lttng_ust_schema_field *end = schema->fields + schema->field_count;
	const struct lttng_ust_schema_field *first = turn->field;
	uint32_t size;

	while (first != schema->fields && layout_field_size(first - 1, true) != LAYOUT_VARIABLE)
		first--;
	size = layout_fields_size(first, (uint32_t)(end - first), true);
	return size == LAYOUT_VARIABLE ? size : size - source->offset;
}

static int init_context(struct source *source, const struct lttng_ust_ctl_filter_path *path)
{
	const char *root = path->scope == LTTNG_UST_CTL_FILTER_APP ? "$app." : "";
	char name[LTTNG_UST_MAX_NAME_LENGTH + 1];
	struct context *context;
	enum value_type type;
	int error;

	if (!context_type_of(path, &type) ||
	    snprintf(name, sizeof(name), "%s%s", root, path->steps->name) >= (int)sizeof(name))
		return -EINVAL;
	error = context_create(name, &context);
	if (error)
		return error == -ENOMEM ? error : -EINVAL;
	source->context = context;
	source->type = context->field;
	return 0;
}

int source_init(struct source *source, const struct lttng_ust_ctl_filter_path *path,
		const struct lttng_ust_schema_event *schema)
{
	struct trail trail;
	int error = 0;

	if (path->scope != LTTNG_UST_CTL_FILTER_PAYLOAD)
		return init_context(source, path);
	if (!trail_find(&trail, path, schema))
		return -EINVAL;
	source->type = trail.target;
	for (uint32_t i = 0; i < trail.turn_count && !error; i++)
		error = add_turn(source, &trail.turns[i]);
	source->end_distance = end_distance(source, &trail.turns[0], schema);
	return error;
}

void source_fini(struct source *source)
{
	context_destroy(source->context);
	free(source->hops);
}

bool hop_take(const struct hop *hop, struct walk *walk)
{
	uint64_t count;

	if (!hop->to_element)
		return walk_skip_field(walk, hop->field);
	if (!walk_enter(walk, hop->field, &count) || hop->index >= count)
		return false;
	return hop->element_size == LAYOUT_VARIABLE
		       ? walk_skip_elements(walk, hop->field, hop->index)
		       : walk_advance(walk, hop->index, hop->element_size);
}

int64_t read_integer(const unsigned char *at, const struct lttng_ust_schema_field *type)
{
	const unsigned int spare_bits = 64 - 8 * type->size;
	uint64_t bits = read_unsigned(at, type->size);

	if (type->flags & LTTNG_UST_FLAG_NETWORK)
		bits = __builtin_bswap64(bits);
	else
		bits <<= spare_bits;
	return type->flags & LTTNG_UST_FLAG_SIGNED ? (int64_t)bits >> spare_bits
						   : (int64_t)(bits >> spare_bits);
}

static void set_text(struct value *value, const char *text, size_t limit)
{
	*value = (struct value){VALUE_STRING, .text = text, .length = strnlen(text, limit)};
}

static bool load_context(const struct context *context, struct value *value)
{
	struct context_value read = {.type = DYNAMIC_NONE};

	context->read(context, NULL, &read);
	switch (read.type) {
	case DYNAMIC_NONE:
		return false;
	case DYNAMIC_STRING:
		if (!read.string)
			return false;
		set_text(value, read.string,
			 context->field.kind == LTTNG_UST_KIND_ARRAY ? context->field.count
								     : INT32_MAX);
		return true;
	case DYNAMIC_FLOAT:
	case DYNAMIC_DOUBLE:
		*value = (struct value){VALUE_DOUBLE, .real = read.d};
		return true;
	default:
		*value = (struct value){VALUE_INTEGER, .integer = read.s};
		return true;
	}
}

bool source_load(const struct source *source, const struct payload *payload, struct value *value)
{
	const struct lttng_ust_schema_field *type = &source->type;
	const unsigned char *start;
	struct walk walk;
	uint64_t count;

	if (source->context)
		return load_context(source->context, value);
	if (!source_locate(source, payload, &walk) || !walk_enter(&walk, type, &count))
		return false;
	start = walk.at;
	if (type->kind == LTTNG_UST_KIND_STRING) {
		set_text(value, (const char *)start, (size_t)(walk.end - start));
		return true;
	}
	if (!walk_advance(&walk, count, type->size))
		return false;
	if (type->kind == LTTNG_UST_KIND_FLOAT)
		*value = (struct value){VALUE_DOUBLE, .real = read_double(start, type->size)};
	else if (type->kind == LTTNG_UST_KIND_INTEGER || type->kind == LTTNG_UST_KIND_ENUM)
		*value = (struct value){VALUE_INTEGER, .integer = read_integer(start, type)};
	else
		set_text(value, (const char *)start, (size_t)(walk.at - start));
	return true;
}
