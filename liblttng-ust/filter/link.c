/* Checks bytecode against an event, and translates it into the tests of program.h. */
#include <errno.h>
#include <stdlib.h>

#include "common/filter/trail.h"
#include "liblttng-ust/filter/program.h"

/* Where to go once an operand is known to be false or true. */
struct exits {
	const struct test *next[2];
};

static struct exits swapped(struct exits exits)
{
	return (struct exits){{exits.next[1], exits.next[0]}};
}

static bool is_integer_literal(const struct node *node)
{
	return node->op == OP_LITERAL && node->literal.type == VALUE_INTEGER;
}

static bool loads_integer(const struct filter *filter, const struct node *node)
{
	return node->op == OP_LOAD &&
	       value_type_of(&filter->sources[node->path_idx].type) == VALUE_INTEGER;
}

static bool gives_integer(const struct filter *filter, const struct node *node)
{
	return node->op == OP_LOAD ? loads_integer(filter, node)
				   : node->op != OP_LITERAL && node->op != OP_NEGATE;
}

/* Turns a range of values into one of a field's bits, where the field's type allows it. */
static bool fit_range(struct range *range, const struct lttng_ust_schema_field *type)
{
	const uint64_t field_mask = UINT64_MAX >> (64 - 8 * type->size);

	if (type->flags & LTTNG_UST_FLAG_SIGNED && range->mask & ~field_mask) {
		if (range->mask != UINT64_MAX)
			return false;
		range->sign = field_mask ^ (field_mask >> 1);
		range->low += range->sign;
	}
	return !(type->flags & LTTNG_UST_FLAG_NETWORK);
}

static bool place_range(struct filter *filter, struct test *test)
{
	const struct source *source = test->source;
	const uint64_t reach =
		source->hop_count ? source->end_distance : source->offset + test->size;

	test->kind = source->context ? TEST_CONTEXT_RANGE : TEST_RANGE;
	if (source->context)
		return true;
	if (!fit_range(&test->range, &source->type))
		return false;
	if (reach > INT32_MAX)
		return true;
	test->kind = TEST_FIXED_RANGE;
	test->offset = source->hop_count ? -(int32_t)reach : (int32_t)source->offset;
	if (filter->min_size < reach)
		filter->min_size = reach;
	return true;
}

/* Makes the test read this operand. Returns its kind of field, or -1 if it is none. */
static int aim(const struct filter *filter, struct test *test, const struct node *operand)
{
	if (operand->op != OP_LOAD)
		return -1;
	test->source = &filter->sources[operand->path_idx];
	test->size = test->source->type.size;
	return test->source->type.kind;
}

/* Fuses `FIELD op bound` or `FIELD & MASK op bound`, where `op` is ==, >= or <=. */
static bool fuse_range(struct filter *filter, struct test *test, const struct node *operand,
		       enum opcode op, int64_t bound)
{
	const uint64_t low = (uint64_t)(op == OP_LE ? INT64_MIN : bound);
	const uint64_t high = (uint64_t)(op == OP_GE ? INT64_MAX : bound);
	uint64_t mask = UINT64_MAX;

	if (operand->op == OP_BIT_AND && is_integer_literal(operand - 1)) {
		mask = (uint64_t)operand[-1].literal.integer;
		operand -= 2;
	}
	if (!loads_integer(filter, operand))
		return false;
	aim(filter, test, operand);
	test->range = (struct range){.mask = mask, .low = low, .span = high - low};
	return place_range(filter, test);
}

/* Fuses `operand op literal`, perhaps as its opposite, which `*negated` then says. */
static bool fuse_comparison(struct filter *filter, struct test *test, const struct node *operand,
			    enum opcode op, const struct value *literal, bool *negated)
{
	static const uint8_t positive[] = {[OP_EQ] = OP_EQ, [OP_NE] = OP_EQ, [OP_GT] = OP_LE,
					   [OP_LT] = OP_GE, [OP_GE] = OP_GE, [OP_LE] = OP_LE};
	const int kind = aim(filter, test, operand);

	/* With a NaN, `a > b` is not the opposite of `a <= b`. */
	*negated = kind != LTTNG_UST_KIND_FLOAT && op != positive[op];
	if (kind == LTTNG_UST_KIND_FLOAT) {
		test->kind = TEST_DOUBLE;
		test->bound =
			literal->type == VALUE_DOUBLE ? literal->real : (double)literal->integer;
		test->relations = relations_of(op);
		return true;
	}
	if (kind == LTTNG_UST_KIND_STRING) {
		test->kind = TEST_STRING;
		test->literal = *literal;
		test->literal.length += literal->type == VALUE_STRING;
		return positive[op] == OP_EQ && literal->type != VALUE_GLOB;
	}
	return literal->type == VALUE_INTEGER &&
	       fuse_range(filter, test, operand, positive[op], literal->integer);
}

static bool fuse(struct filter *filter, struct test *test, uint32_t idx, bool *negated)
{
	static const uint8_t mirrored[OP_LE + 1] = {
		[OP_EQ] = OP_EQ, [OP_NE] = OP_NE, [OP_GT] = OP_LT,
		[OP_LT] = OP_GT, [OP_GE] = OP_LE, [OP_LE] = OP_GE};
	const struct node *nodes = filter->expression.nodes, *left, *right;
	const enum opcode op = nodes[idx].op;

	*negated = true;
	if (op < OP_EQ || op > OP_LE)
		return fuse_range(filter, test, &nodes[idx], OP_EQ, 0);
	right = &nodes[idx - 1];
	left = &nodes[right->first - 1];
	if (right->op == OP_LITERAL)
		return fuse_comparison(filter, test, left, op, &right->literal, negated);
	return left->op == OP_LITERAL &&
	       fuse_comparison(filter, test, right, mirrored[op], &left->literal, negated);
}

static void make_test(struct filter *filter, struct test *test, uint32_t idx, struct exits exits)
{
	const struct node *node = &filter->expression.nodes[idx];
	bool negated;

	if (fuse(filter, test, idx, &negated)) {
		exits = negated ? swapped(exits) : exits;
	} else {
		test->kind = opcode_is_comparison(node->op) && node->first == idx - 2
				     ? TEST_COMPARISON
				     : TEST_GENERAL;
		test->last_node = idx;
	}
	memcpy(test->next, exits.next, sizeof(test->next));
}

/*
 * Goes through the nodes backwards, which meets an operator before its operands, and makes the
 * tests of a right operand before those of the left one that lead to them. `waiting` holds the
 * exits of left operands meanwhile.
 */
static void translate(struct filter *filter)
{
	const struct node *nodes = filter->expression.nodes;
	struct test *last = &filter->tests[TEST_ACCEPT];
	struct exits waiting[EXPRESSION_MAX_STACK], exits = {{&filter->tests[TEST_REJECT], last}};
	uint32_t waiting_count = 0;

	last->kind = TEST_ACCEPT;
	for (uint32_t idx = filter->expression.node_count; idx--;) {
		const enum opcode op = nodes[idx].op;

		if (op == OP_JOIN) {
			waiting[waiting_count++] = exits;
		} else if (op == OP_AND || op == OP_OR) {
			exits = waiting[--waiting_count];
			exits.next[op == OP_AND] = last;
		} else if ((op == OP_NOT || op == OP_TRUNCATE) &&
			   gives_integer(filter, &nodes[idx - 1])) {
			exits = op == OP_NOT ? swapped(exits) : exits;
		} else {
			make_test(filter, ++last, idx, exits);
			idx = nodes[idx].first;
		}
	}
	filter->entry = last;
	filter->has_only_fixed_ranges = true;
	for (const struct test *test = filter->tests; test <= last; test++)
		filter->has_only_fixed_ranges &= test->kind <= TEST_FIXED_RANGE;
}

static int link_sources(struct filter *filter, const struct lttng_ust_schema_event *schema)
{
	const struct expression *expression = &filter->expression;
	enum value_type *types = calloc(expression->path_count + 1, sizeof(*types));
	uint32_t culprit;
	int error;

	filter->sources = calloc(expression->path_count + 1, sizeof(*filter->sources));
	error = types && filter->sources ? 0 : -ENOMEM;
	for (uint32_t i = 0; i < expression->path_count && !error; i++) {
		error = source_init(&filter->sources[i], &expression->paths[i], schema);
		types[i] = value_type_of(&filter->sources[i].type);
	}
	if (!error && expression_check(expression, types, &culprit))
		error = -EINVAL;
	free(types);
	return error;
}

static int link_filter(struct filter *filter, const struct bytecode *code,
		       const struct lttng_ust_schema_event *schema)
{
	size_t test_count = 3; /* reject, accept, and one more than there are joins */
	int error = expression_decode(&filter->expression, code->data, code->length,
				      code->reloc_offset);

	if (!error)
		error = link_sources(filter, schema);
	if (error)
		return error;
	for (uint32_t i = 0; i < filter->expression.node_count; i++)
		test_count += filter->expression.nodes[i].op == OP_JOIN;
	filter->tests = calloc(test_count, sizeof(*filter->tests));
	if (!filter->tests)
		return -ENOMEM;
	translate(filter);
	return 0;
}

int filter_link(const struct bytecode *code, const struct lttng_ust_schema_event *schema,
		struct filter **filter)
{
	struct filter *linked = calloc(1, sizeof(*linked));
	int error = linked ? link_filter(linked, code, schema) : -ENOMEM;

	if (error)
		filter_destroy(linked);
	*filter = error ? NULL : linked;
	return error;
}

void filter_destroy(struct filter *filter)
{
	if (!filter)
		return;
	for (uint32_t i = 0; filter->sources && i < filter->expression.path_count; i++)
		source_fini(&filter->sources[i]);
	expression_fini(&filter->expression);
	free(filter->sources);
	free(filter->tests);
	free(filter);
}
