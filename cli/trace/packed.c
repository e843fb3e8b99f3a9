#include "cli/trace/packed.h"

#include "cli/base/allocate.h"
#include "common/schema/dynamic.h"
#include "common/schema/layout.h"

/* Lengths, tags and the choices of variants come on top of the fields that the tracer counts. */
#define MAX_SHAPES (4 * SCHEMA_MAX_TOTAL_FIELDS)
#define MAX_HOLLOW_VALUES (1 << 22)

/* The events were checked, so a walk needs no real end. */
#define ENDLESS (UINT64_C(1) << 40)

struct range {
	uint64_t first, last; /* see order_of() */
	uint64_t reach;       /* the greatest `last` up to this one */
	uint32_t rank;        /* the first place of its label among the enum's */
	const char *label;
};

struct coding {
	const struct lttng_ust_schema_field *field; /* NULL for the outermost struct */
	struct packing *packing;
	uint32_t element_size;
	struct range *ranges; /* of an enum, by `first` */
	/* The child that was found last, so that going through them all takes linear time. */
	const unsigned char *parent;
	const unsigned char *child;
	uint64_t child_idx;
	uint64_t era;
};

static const unsigned char *bytes_of(struct value value)
{
	return (const unsigned char *)value.field;
}

static const unsigned char *first_element(struct value value)
{
	const struct lttng_ust_schema_field *field = value.shape->coding->field;

	return bytes_of(value) + (field_is_sequence(field) ? field->length_size : 0);
}

static uint64_t element_count(struct value value)
{
	const struct lttng_ust_schema_field *field = value.shape->coding->field;

	return field_is_sequence(field) ? read_unsigned(bytes_of(value), field->length_size)
					: field->count;
}

/* For a child that comes after one whose size varies. */
static const unsigned char *walk_to_child(struct value value, uint64_t idx)
{
	const struct shape *shape = value.shape;
	struct coding *coding = shape->coding;
	struct walk walk;

	if (coding->parent != bytes_of(value) || coding->era != coding->packing->era ||
	    coding->child_idx > idx) {
		coding->parent = bytes_of(value);
		coding->era = coding->packing->era;
		coding->child = shape->kind == SHAPE_STRUCT ? coding->parent : first_element(value);
		coding->child_idx = 0;
	}
	walk = (struct walk){.at = coding->child, .end = coding->child + ENDLESS};
	for (; coding->child_idx < idx; coding->child_idx++) {
		if (shape->kind == SHAPE_STRUCT)
			walk_skip_field(&walk, shape->children[coding->child_idx].coding->field);
		else
			walk_skip_elements(&walk, coding->field, 1);
	}
	return coding->child = walk.at;
}

static const struct field *get_child(struct value value, uint64_t idx)
{
	const uint32_t size = value.shape->coding->element_size;

	if (value.shape->kind == SHAPE_VARIANT)
		return (const struct field *)(bytes_of(value) + dynamic_tag_field.size);
	if (value.shape->kind == SHAPE_STRUCT || size == LAYOUT_VARIABLE)
		return (const struct field *)walk_to_child(value, idx);
	return (const struct field *)(first_element(value) + idx * size);
}

static uint64_t get_length(struct value value)
{
	if (value.shape->kind != SHAPE_STRING)
		return element_count(value);
	if (value.shape->coding->field->kind == LTTNG_UST_KIND_STRING)
		return strlen((const char *)bytes_of(value));
	return strnlen((const char *)first_element(value), element_count(value));
}

static size_t get_option(struct value value)
{
	return *bytes_of(value);
}

/* Only for big-endian ones: value_integer() loads the others itself. */
static int64_t get_integer(struct value value)
{
	const uint64_t raised =
		__builtin_bswap64(read_unsigned(bytes_of(value), value.shape->size));
	const unsigned int spare_bits = 64 - value.shape->bits;

	return value.shape->kind == SHAPE_SIGNED ? (int64_t)raised >> spare_bits
						 : (int64_t)(raised >> spare_bits);
}

static double get_real(struct value value)
{
	double wide;
	float narrow;

	if (value.shape->kind == SHAPE_FLOAT) {
		memcpy(&narrow, bytes_of(value), sizeof(narrow));
		return narrow;
	}
	memcpy(&wide, bytes_of(value), sizeof(wide));
	return wide;
}

static const char *get_string(struct value value)
{
	const struct coding *coding = value.shape->coding;
	struct text *copy = &coding->packing->unended;

	if (coding->field->kind == LTTNG_UST_KIND_STRING ||
	    get_length(value) < element_count(value))
		return (const char *)first_element(value);
	copy->length = 0;
	text_add_bytes(copy, first_element(value), element_count(value));
	return text_string(copy);
}

/* Makes signed numbers compare as unsigned ones. */
static uint64_t order_of(const struct shape *shape, uint64_t bits)
{
	return shape->kind == SHAPE_SIGNED ? bits ^ UINT64_C(1) << 63 : bits;
}

static const char *get_label(struct value value)
{
	const struct coding *coding = value.shape->coding;
	const uint64_t wanted = order_of(value.shape, value_integer(value));
	const struct range *ranges = coding->ranges, *best = NULL;
	size_t low = 0, high = coding->field->enumeration->label_count;

	while (low < high) {
		const size_t middle = (low + high) / 2;

		if (ranges[middle].first <= wanted)
			low = middle + 1;
		else
			high = middle;
	}
	while (low-- && ranges[low].reach >= wanted) {
		if (ranges[low].last >= wanted && (!best || ranges[low].rank < best->rank))
			best = &ranges[low];
	}
	return best ? best->label : NULL;
}

static const struct value_ops value_ops = {get_child, get_length, get_option, get_integer,
					   get_real,  get_string, get_label};

struct builder {
	struct packing *packing;
	size_t shape_count;
	enum packed_verdict verdict;
};

static int compare_labels(const void *left, const void *right)
{
	const struct range *a = left, *b = right;

	return strcmp(a->label, b->label) ?: (int)a->rank - (int)b->rank;
}

static int compare_firsts(const void *left, const void *right)
{
	const struct range *a = left, *b = right;

	return (a->first > b->first) - (a->first < b->first);
}

static void init_ranges(struct shape *shape, const struct lttng_ust_schema_enum *enumeration)
{
	const uint32_t count = enumeration->label_count;
	struct range *ranges =
		must(arena_alloc(&shape->coding->packing->arena, count, sizeof(*ranges)));
	uint64_t reach = 0;

	for (uint32_t i = 0; i < count; i++) {
		const struct lttng_ust_schema_label *label = &enumeration->labels[i];

		ranges[i] = (struct range){order_of(shape, label->first),
					   order_of(shape, label->last), 0, i, label->text};
	}
	qsort(ranges, count, sizeof(*ranges), compare_labels);
	for (uint32_t i = 1; i < count; i++) {
		if (!strcmp(ranges[i].label, ranges[i - 1].label))
			ranges[i].rank = ranges[i - 1].rank;
	}
	qsort(ranges, count, sizeof(*ranges), compare_firsts);
	for (uint32_t i = 0; i < count; i++)
		ranges[i].reach = reach = ranges[i].last > reach ? ranges[i].last : reach;
	shape->coding->ranges = ranges;
}

static void start_shape(struct builder *builder, struct shape *shape,
			const struct lttng_ust_schema_field *field)
{
	struct coding *coding = must(arena_alloc(&builder->packing->arena, 1, sizeof(*coding)));

	*coding = (struct coding){.field = field, .packing = builder->packing};
	*shape = (struct shape){.ops = &value_ops, .coding = coding, .size = SHAPE_SIZE_VARIES};
	if (++builder->shape_count > MAX_SHAPES)
		builder->verdict = PACKED_TOO_LARGE;
}

static void init_field(struct builder *builder, struct shape *shape,
		       const struct lttng_ust_schema_field *field, int depth);

static void init_struct(struct builder *builder, struct shape *shape,
			const struct lttng_ust_schema_field *fields, uint32_t count, int depth)
{
	uint64_t off = 0;

	if (depth > LTTNG_UST_MAX_NESTING + 1)
		builder->verdict = PACKED_TOO_LARGE;
	shape_add_children(shape, SHAPE_STRUCT, count);
	for (uint32_t i = 0; i < count; i++) {
		struct shape *child = &shape->children[i];

		init_field(builder, child, &fields[i], depth);
		if (builder->verdict == PACKED_TOO_LARGE)
			return;
		child->has_off = off < LAYOUT_VARIABLE;
		child->off = off;
		off += layout_field_size(&fields[i], false);
	}
	shape_complete(shape);
}

/* A field that does not repeat, or the elements of one that does. */
static void init_single(struct builder *builder, struct shape *shape,
			const struct lttng_ust_schema_field *field, int depth)
{
	if (field_has_members(field)) {
		init_struct(builder, shape, field->structure->fields, field->structure->field_count,
			    depth + 1);
		return;
	}
	shape->size = field->size;
	if (field->kind == LTTNG_UST_KIND_FLOAT) {
		shape->kind = field->size == sizeof(float) ? SHAPE_FLOAT : SHAPE_DOUBLE;
		return;
	}
	shape->kind = field->flags & LTTNG_UST_FLAG_SIGNED ? SHAPE_SIGNED : SHAPE_UNSIGNED;
	shape->bits = 8 * field->size;
	shape->is_hex = field->flags & LTTNG_UST_FLAG_HEX;
	shape->is_in_place = !(field->flags & LTTNG_UST_FLAG_NETWORK);
	shape->is_enum = field->kind == LTTNG_UST_KIND_ENUM;
	if (shape->is_enum)
		init_ranges(shape, field->enumeration);
}

static void init_repeated(struct builder *builder, struct shape *shape,
			  const struct lttng_ust_schema_field *field, int depth)
{
	shape_add_children(shape, field_is_array(field) ? SHAPE_ARRAY : SHAPE_SEQUENCE, 1);
	start_shape(builder, shape->children, field);
	init_single(builder, shape->children, field, depth);
	if (builder->verdict == PACKED_TOO_LARGE)
		return;
	shape->length = field->count;
	shape->coding->element_size = layout_element_size(field, false);
	if (!shape->coding->element_size || !shape->children->size)
		builder->verdict = PACKED_HOLLOW;
	shape_complete(shape);
}

static void init_field(struct builder *builder, struct shape *shape,
		       const struct lttng_ust_schema_field *field, int depth)
{
	const bool repeats = field_is_array(field) || field_is_sequence(field);

	start_shape(builder, shape, field);
	shape->name = field->name;
	if (builder->verdict == PACKED_TOO_LARGE)
		return;
	if (field->kind == LTTNG_UST_KIND_STRING ||
	    (repeats && field->flags & LTTNG_UST_FLAG_TEXT)) {
		shape->kind = SHAPE_STRING;
	} else if (field->kind == LTTNG_UST_KIND_DYNAMIC) {
		shape_add_children(shape, SHAPE_VARIANT, DYNAMIC_TAG_COUNT);
		for (size_t i = 0; i < DYNAMIC_TAG_COUNT; i++)
			init_field(builder, &shape->children[i], &dynamic_choices[i], depth);
	} else {
		(repeats ? init_repeated : init_single)(builder, shape, field, depth);
	}
}

enum packed_verdict packed_shape_init(struct shape *shape, struct packing *packing,
				      const struct lttng_ust_schema_field *fields, uint32_t count)
{
	struct builder builder = {.packing = packing};

	start_shape(&builder, shape, NULL);
	init_struct(&builder, shape, fields, count, 0);
	return builder.verdict;
}

static bool spend(struct value value, uint64_t *budget)
{
	const enum shape_kind kind = value.shape->kind;
	const bool repeats = (kind == SHAPE_ARRAY || kind == SHAPE_SEQUENCE) &&
			     value.shape->children->kind == SHAPE_STRUCT;
	const uint64_t count = kind == SHAPE_STRUCT ? value.shape->child_count
			       : repeats            ? value_length(value)
						    : 0;

	if (count > *budget)
		return false;
	*budget -= count;
	for (uint64_t i = 0; i < count; i++) {
		if (!spend(repeats ? value_element(value, i) : value_member(value, i), budget))
			return false;
	}
	return true;
}

bool packed_is_modest(struct value value)
{
	return spend(value, &(uint64_t){MAX_HOLLOW_VALUES});
}

void packing_fini(struct packing *packing)
{
	arena_fini(&packing->arena);
	text_fini(&packing->unended);
}
