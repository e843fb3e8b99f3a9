/* The meaning of each operator, on values of any type. */
#include "common/base/pattern.h"
#include "common/filter/expression.h"

#include <string.h>

/* Negative, zero or positive. A prefix equals whatever starts with it. */
static int order_texts(const struct value *left, const struct value *right)
{
	size_t common = left->length < right->length ? left->length : right->length;
	int order = memcmp(left->text, right->text, common);

	if (order || left->length == right->length)
		return order;
	if (left->length == common)
		return left->type == VALUE_PREFIX ? 0 : -1;
	return right->type == VALUE_PREFIX ? 0 : 1;
}

static double as_double(const struct value *value)
{
	return value->type == VALUE_DOUBLE ? value->real : (double)value->integer;
}

static enum relation relate(const struct value *left, const struct value *right)
{
	int order;

	if (left->type == VALUE_INTEGER && right->type == VALUE_INTEGER)
		return RELATION(left->integer, right->integer);
	if (!value_is_text(left->type))
		return RELATION(as_double(left), as_double(right));
	if (left->type == VALUE_GLOB)
		return pattern_matches_stars(left->text, right->text, right->length) ? EQUAL
										     : UNORDERED;
	if (right->type == VALUE_GLOB)
		return pattern_matches_stars(right->text, left->text, left->length) ? EQUAL
										    : UNORDERED;
	order = order_texts(left, right);
	return RELATION(order, 0);
}

enum verdict value_compare(enum opcode op, const struct value *left, const struct value *right)
{
	if (value_is_text(left->type) != value_is_text(right->type))
		return VERDICT_ERROR;
	return relate(left, right) & relations_of(op) ? VERDICT_TRUE : VERDICT_FALSE;
}

static bool compare(enum opcode op, struct value *left, const struct value *right)
{
	const enum verdict verdict = value_compare(op, left, right);

	left->type = VALUE_INTEGER;
	left->integer = verdict == VERDICT_TRUE;
	return verdict != VERDICT_ERROR;
}

static bool combine_bits(enum opcode op, struct value *left, const struct value *right)
{
	uint64_t a, b;

	if (left->type != VALUE_INTEGER || right->type != VALUE_INTEGER)
		return false;
	a = (uint64_t)left->integer;
	b = (uint64_t)right->integer;
	if (op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT) {
		if (b > 63)
			return false;
		left->integer = (int64_t)(op == OP_SHIFT_LEFT ? a << b : a >> b);
	} else {
		left->integer = (int64_t)(op == OP_BIT_AND  ? a & b
					  : op == OP_BIT_OR ? a | b
							    : a ^ b);
	}
	return true;
}

static bool apply_to_double(enum opcode op, struct value *value)
{
	const double real = value->real;

	if (op == OP_NEGATE) {
		value->real = -real;
		return true;
	}
	value->type = VALUE_INTEGER;
	if (op == OP_NOT)
		value->integer = real == 0;
	else /* C leaves the conversion undefined out of range. */
		value->integer = real > -0x1p63 && real < 0x1p63 ? (int64_t)real : INT64_MIN;
	return op != OP_BIT_NOT;
}

static bool apply_unary(enum opcode op, struct value *value)
{
	if (value->type != VALUE_INTEGER)
		return value->type == VALUE_DOUBLE && apply_to_double(op, value);
	if (op == OP_NEGATE)
		value->integer = (int64_t)(0 - (uint64_t)value->integer);
	else if (op == OP_NOT)
		value->integer = !value->integer;
	else if (op == OP_BIT_NOT)
		value->integer = ~value->integer;
	return true;
}

enum verdict expression_evaluate(const struct expression *expression, uint32_t last,
				 const struct loader *loader)
{
	/* Sized by need, as the caller may be a signal handler on a small stack. */
	struct value stack[expression->stack_size + 1], *top = stack;

	*top = (struct value){.type = VALUE_ANY};
	for (uint32_t i = expression->nodes[last].first; i <= last; i++) {
		const struct node *node = &expression->nodes[i];
		bool ok = true;

		if (node->op == OP_LITERAL) {
			*++top = node->literal;
		} else if (node->op == OP_LOAD) {
			ok = loader->load(loader, node->path_idx, ++top);
		} else if (opcode_is_binary(node->op)) {
			top--;
			ok = opcode_is_comparison(node->op) ? compare(node->op, top, top + 1)
							    : combine_bits(node->op, top, top + 1);
		} else if (node->op != OP_AND && node->op != OP_OR && node->op != OP_JOIN) {
			ok = apply_unary(node->op, top);
		} else if (top->type != VALUE_INTEGER) {
			ok = false;
		} else if (node->op == (top->integer ? OP_OR : OP_AND)) {
			top->integer = node->op == OP_OR;
			i = node->join_idx;
		} else if (node->op != OP_JOIN) {
			top--;
		}
		if (!ok)
			return VERDICT_ERROR;
	}
	if (top->type != VALUE_INTEGER)
		return VERDICT_ERROR;
	return top->integer ? VERDICT_TRUE : VERDICT_FALSE;
}
