/* Checks that each operator of an expression suits the types of its operands. */
#include "common/filter/expression.h"

static bool may_be_integer(enum value_type type)
{
	return type == VALUE_INTEGER || type == VALUE_ANY;
}

static const char *check_comparison(enum opcode op, enum value_type left, enum value_type right)
{
	if (left == VALUE_GLOB || right == VALUE_GLOB) {
		if (op != OP_EQ && op != OP_NE)
			return "a pattern with a wildcard before its end takes only == and !=";
		if (left == right || left == VALUE_PREFIX || right == VALUE_PREFIX)
			return "two patterns cannot be compared";
	}
	if (left != VALUE_ANY && right != VALUE_ANY && value_is_text(left) != value_is_text(right))
		return "a string cannot be compared with a number";
	return NULL;
}

/* Replaces the type of the operator's first operand with that of its result. */
static const char *check_operator(enum opcode op, enum value_type *operands)
{
	const enum value_type first = operands[0];

	operands[0] = op == OP_NEGATE ? first : VALUE_INTEGER;
	if (opcode_is_comparison(op))
		return check_comparison(op, first, operands[1]);
	if (opcode_is_binary(op) || op == OP_BIT_NOT)
		return may_be_integer(first) && (op == OP_BIT_NOT || may_be_integer(operands[1]))
			       ? NULL
			       : "a bitwise operator takes only integers";
	if (value_is_text(first))
		return "a string can only be compared";
	if (op == OP_JOIN && value_is_text(operands[1]))
		return "a string can only be compared";
	if (op == OP_JOIN ? !may_be_integer(operands[1])
			  : (op == OP_AND || op == OP_OR) && !may_be_integer(first))
		return "&& and || take only integers";
	return NULL;
}

const char *expression_check(const struct expression *expression, const enum value_type *path_types,
			     uint32_t *culprit)
{
	enum value_type stack[EXPRESSION_MAX_STACK + 2] = {0}, *top = stack;

	for (uint32_t i = 0; i < expression->node_count; i++) {
		const struct node *node = &expression->nodes[i];
		const char *reason = NULL;

		*culprit = i;
		if (node->op == OP_LITERAL) {
			*++top = node->literal.type;
		} else if (node->op == OP_LOAD) {
			*++top = path_types[node->path_idx];
			if (*top == VALUE_COMPOUND)
				reason = "an array or a struct has no value of its own: "
					 "name an element or a member";
		} else {
			top -= opcode_is_binary(node->op) || node->op == OP_JOIN;
			reason = check_operator(node->op, top);
		}
		if (reason)
			return reason;
	}
	return may_be_integer(*top) ? NULL
				    : "the result is not an integer: compare it with something";
}
