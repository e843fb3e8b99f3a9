/*
 * The bytecode that lttng-tools sends: code for a stack machine, then a table of names.
 *
 * Operands are unaligned and in the host's byte order. A table entry is the 16-bit offset of the
 * instruction that uses it, then a name and its NUL.
 */
#ifndef COMMON_FILTER_BYTECODE_H
#define COMMON_FILTER_BYTECODE_H

#define BYTECODE_MAX_LENGTH 65536

enum opcode {
	OP_RETURN = 1,
	OP_SHIFT_RIGHT = 7,
	OP_SHIFT_LEFT = 8,
	OP_BIT_AND = 9,
	OP_BIT_OR = 10,
	OP_BIT_XOR = 11,
	OP_EQ = 12,
	OP_NE = 13,
	OP_GT = 14,
	OP_LT = 15,
	OP_GE = 16,
	OP_LE = 17,
	OP_NEGATE = 49,
	OP_NOT = 50,
	OP_AND = 57,            /* u16: where the right operand ends */
	OP_OR = 58,             /* likewise */
	OP_FIELD = 59,          /* u16, unused: the table has a dotted path for this instruction */
	OP_STRING = 64,         /* text and NUL, with at most a final wildcard */
	OP_INTEGER = 65,        /* s64 */
	OP_DOUBLE = 66,         /* double */
	OP_TRUNCATE_FIELD = 67, /* after an operand of && or || that is a field */
	OP_TRUNCATE = 68,       /* after one that is a floating-point literal */
	OP_CONTEXT = 70,        /* as OP_FIELD, for "$ctx.NAME" and "$app.NAME" */
	OP_GLOB = 76,           /* text and NUL, with any wildcards */
	OP_CONTEXT_ROOT = 79,   /* the three roots start a path */
	OP_APP_ROOT = 80,
	OP_PAYLOAD_ROOT = 81,
	OP_MEMBER = 82,  /* u16: where its name is in the table */
	OP_ELEMENT = 85, /* u64: an index */
	OP_LOAD = 86,    /* ends a path */
	OP_BIT_NOT = 98,

	/* Only in a decoded expression. */
	OP_LITERAL = 256,
	OP_JOIN, /* follows the right operand of && and || */
};

#endif
