/* What bytecode means: a decoded expression, its types, and its value. */
#ifndef COMMON_FILTER_EXPRESSION_H
#define COMMON_FILTER_EXPRESSION_H

#include <stdbool.h>

#include <lttng/ust-filter-path.h>

#include "common/base/compiler.h"
#include "common/filter/bytecode.h"

/* Operands that wait for their operator at one time. */
#define EXPRESSION_MAX_STACK (LTTNG_UST_CTL_FILTER_MAX_DEPTH + 1)

enum value_type {
	VALUE_INTEGER,
	VALUE_DOUBLE,
	VALUE_STRING,
	VALUE_PREFIX,   /* a literal that ended with a wildcard */
	VALUE_GLOB,     /* a pattern, with its escapes */
	VALUE_ANY,      /* known only when it is read */
	VALUE_COMPOUND, /* an array or a struct, which no operator takes */
};

struct value {
	enum value_type type;
	union {
		int64_t integer;
		double real;
		const char *text;
	};
	size_t length; /* of the text, which holds no NUL and need not end with one */
};

/*
 * Nodes are in the order of evaluation, so each operand is a run of them that ends with its own
 * operator. `a && b` is: a, OP_AND, b, OP_JOIN. Every literal is OP_LITERAL,
 * every use of a field or a context is OP_LOAD, and both truncations are OP_TRUNCATE.
 */
struct node {
	enum opcode op;
	uint32_t code_off; /* where it was in the bytecode */
	uint32_t first;    /* the first node of the run that this one ends */
	union {
		struct value literal;
		uint32_t path_idx; /* OP_LOAD */
		uint32_t join_idx; /* OP_AND and OP_OR */
	};
};

struct expression {
	struct node *nodes;
	uint32_t node_count;
	uint32_t stack_size;
	struct lttng_ust_ctl_filter_path *paths; /* without `text` and `column` */
	uint32_t path_count;
	struct lttng_ust_ctl_filter_step *steps;
	char *texts;
};

/* The bytecode is untrusted, and is not referred to later. Returns 0, -EINVAL or -ENOMEM. */
int expression_decode(struct expression *expression, const unsigned char *data, uint32_t length,
		      uint32_t table_off) MUST_CHECK;

/* Accepts one that is zeroed, or that failed to decode. */
void expression_fini(struct expression *expression);

/*
 * Given the type of each path, returns NULL if every operator suits its operands and the result
 * can be an integer. Otherwise returns the reason, and sets `*culprit` to a node's index.
 */
const char *expression_check(const struct expression *expression, const enum value_type *path_types,
			     uint32_t *culprit);

/* Where the values of paths come from. `load` returns false for one that is absent. */
struct loader {
	bool (*load)(const struct loader *loader, uint32_t path_idx, struct value *value);
};

enum verdict {
	VERDICT_FALSE,
	VERDICT_TRUE,
	VERDICT_ERROR, /* rejects the event, even under `!` */
};

/* Evaluates the run that ends at node `last`, in a checked expression. Async-signal-safe. */
enum verdict expression_evaluate(const struct expression *expression, uint32_t last,
				 const struct loader *loader);

enum verdict value_compare(enum opcode op, const struct value *left, const struct value *right);

enum relation {
	LESS = 1,
	EQUAL = 2,
	GREATER = 4,
	UNORDERED = 8, /* a NaN, or a pattern that does not match */
};

#define RELATION(left, right) \
	((left) < (right)    ? LESS \
	 : (left) > (right)  ? GREATER \
	 : (left) == (right) ? EQUAL \
			     : UNORDERED)

/* The relations that satisfy a comparison. */
static inline unsigned int relations_of(enum opcode op)
{
	static const uint8_t relations[] = {
		[OP_EQ] = EQUAL,           [OP_NE] = LESS | GREATER | UNORDERED,
		[OP_GT] = GREATER,         [OP_LT] = LESS,
		[OP_GE] = GREATER | EQUAL, [OP_LE] = LESS | EQUAL,
	};

	return relations[op];
}

/* How a path in this scope starts. */
static inline const char *scope_root(enum lttng_ust_ctl_filter_scope scope)
{
	return scope == LTTNG_UST_CTL_FILTER_PAYLOAD ? ""
	       : scope == LTTNG_UST_CTL_FILTER_APP   ? "$app."
						     : "$ctx.";
}

static inline bool opcode_is_comparison(enum opcode op)
{
	return op >= OP_EQ && op <= OP_LE;
}

static inline bool opcode_is_binary(enum opcode op)
{
	return op >= OP_SHIFT_RIGHT && op <= OP_LE;
}

static inline bool value_is_text(enum value_type type)
{
	return type >= VALUE_STRING && type <= VALUE_GLOB;
}

#endif
