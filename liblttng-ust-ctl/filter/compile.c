#include "liblttng-ust-ctl/filter/compile.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "liblttng-ust-ctl/filter/token.h"

#define MAX_QUOTED 40 /* bytes of a token that an error repeats */

/* Once it is full it takes no more, which compile_filter() then reports. */
struct buffer {
	unsigned char bytes[BYTECODE_MAX_LENGTH];
	size_t length;
};

/* Each function that parses returns false once it has filled in the error. */
struct compiler {
	const char *text;
	struct token token;
	struct lttng_ust_ctl_filter_error *error;
	unsigned int depth;
	/* What follows the latest operand if && or || takes it, or 0 for nothing. */
	enum opcode truncation;
	struct buffer code;
	struct buffer table;
	uint32_t columns[BYTECODE_MAX_LENGTH];
};

/* Unlike in C, the bitwise operators bind more tightly than comparisons. */
static const struct binary_operator {
	char spelling[3];
	uint8_t precedence;
	uint8_t op; /* 0 for arithmetic, which the language lacks */
} binary_operators[] = {
	{"||", 1, OP_OR},
	{"&&", 2, OP_AND},
	{"==", 3, OP_EQ},
	{"!=", 3, OP_NE},
	{"<", 4, OP_LT},
	{">", 4, OP_GT},
	{"<=", 4, OP_LE},
	{">=", 4, OP_GE},
	{"|", 5, OP_BIT_OR},
	{"^", 6, OP_BIT_XOR},
	{"&", 7, OP_BIT_AND},
	{"<<", 8, OP_SHIFT_LEFT},
	{">>", 8, OP_SHIFT_RIGHT},
	{"+", 9, 0},
	{"-", 9, 0},
	{"*", 9, 0},
	{"/", 9, 0},
	{"%", 9, 0},
};

void set_filter_error(struct lttng_ust_ctl_filter_error *error, size_t column, const char *format,
		      ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(error->cause, sizeof(error->cause), format, arguments);
	va_end(arguments);
	error->column = column;
	for (char *c = error->cause; *c; c++) {
		if (*c < ' ' || *c > '~')
			*c = '?';
	}
}

static uint32_t column(const struct compiler *compiler)
{
	return (uint32_t)(compiler->token.start - compiler->text) + 1;
}

static bool fail(struct compiler *compiler, const char *cause)
{
	set_filter_error(compiler->error, column(compiler), "%s", cause);
	return false;
}

static bool expected(struct compiler *compiler, const char *wanted)
{
	const struct token *token = &compiler->token;
	const ptrdiff_t length = token->end - token->start;

	if (token->kind == TOKEN_INVALID)
		return fail(compiler, token->cause);
	if (token_is(token, "="))
		return fail(compiler, "write == to compare");
	if (token->kind == TOKEN_END)
		set_filter_error(compiler->error, column(compiler),
				 "expected %s, but the filter ends", wanted);
	else
		set_filter_error(compiler->error, column(compiler), "expected %s, but found '%.*s'",
				 wanted, length < MAX_QUOTED ? (int)length : MAX_QUOTED,
				 token->start);
	return false;
}

static void advance(struct compiler *compiler)
{
	compiler->token = token_read(compiler->token.end);
}

static bool take(struct compiler *compiler, const char *spelling)
{
	if (!token_is(&compiler->token, spelling))
		return false;
	advance(compiler);
	return true;
}

static void append(struct buffer *buffer, const void *bytes, size_t size)
{
	if (buffer->length + size <= sizeof(buffer->bytes))
		memcpy(buffer->bytes + buffer->length, bytes, size);
	buffer->length += size;
}

static void append_u16(struct buffer *buffer, size_t value)
{
	append(buffer, &(uint16_t){(uint16_t)value}, sizeof(uint16_t));
}

static void emit(struct compiler *compiler, enum opcode op, uint32_t at_column)
{
	if (compiler->code.length < ARRAY_SIZE(compiler->columns))
		compiler->columns[compiler->code.length] = at_column;
	append(&compiler->code, &(uint8_t){op}, 1);
}

static void emit_string(struct compiler *compiler)
{
	const char *const end = compiler->token.end - 1;
	enum opcode op = OP_STRING;

	for (const char *at = compiler->token.contents; at < end; at += 1 + (*at == '\\')) {
		if (*at == '*' && at + 1 < end)
			op = OP_GLOB;
	}
	emit(compiler, op, column(compiler));
	for (const char *at = compiler->token.contents; at < end; at++) {
		if (*at == '\\')
			append(&compiler->code, at++, 1);
		else if (*at == '\n' || (at[0] == '*' && at[1] == '*'))
			continue;
		append(&compiler->code, at, 1);
	}
	append(&compiler->code, "", 1);
}

static bool take_dot(struct compiler *compiler)
{
	return take(compiler, ".") || take(compiler, "->");
}

static bool parse_name(struct compiler *compiler)
{
	const struct token *token = &compiler->token;

	if (token->kind != TOKEN_NAME || *token->start == '$')
		return expected(compiler, "a name");
	append(&compiler->table, token->start, (size_t)(token->end - token->start));
	advance(compiler);
	return true;
}

/* A path without an index is one instruction, whose name is the whole of it. */
static bool parse_dotted_path(struct compiler *compiler, const char *root, uint32_t at_column)
{
	append_u16(&compiler->table, compiler->code.length);
	append(&compiler->table, root, strlen(root));
	emit(compiler, *root ? OP_CONTEXT : OP_FIELD, at_column);
	append_u16(&compiler->code, UINT16_MAX);
	while (parse_name(compiler)) {
		const bool more = take_dot(compiler);

		append(&compiler->table, more ? "." : "", 1);
		if (!more)
			return true;
	}
	return false;
}

static bool parse_indexed_path(struct compiler *compiler, enum opcode root, uint32_t at_column)
{
	emit(compiler, root, at_column);
	do {
		append_u16(&compiler->table, compiler->code.length);
		emit(compiler, OP_MEMBER, at_column);
		append_u16(&compiler->code, compiler->table.length);
		if (!parse_name(compiler))
			return false;
		append(&compiler->table, "", 1);
		while (take(compiler, "[")) {
			if (compiler->token.kind != TOKEN_INTEGER)
				return expected(compiler, "a whole number as the index");
			emit(compiler, OP_ELEMENT, at_column);
			append(&compiler->code, &compiler->token.integer, sizeof(uint64_t));
			advance(compiler);
			if (!take(compiler, "]"))
				return expected(compiler, "']'");
		}
	} while (take_dot(compiler));
	emit(compiler, OP_LOAD, at_column);
	return true;
}

static bool has_index(struct token name)
{
	struct token after = token_read(name.end);

	while (token_is(&after, ".") || token_is(&after, "->"))
		after = token_read(token_read(after.end).end);
	return token_is(&after, "[");
}

static bool parse_path(struct compiler *compiler)
{
	const uint32_t at_column = column(compiler);
	const bool indexed = has_index(compiler->token);
	enum opcode root = OP_PAYLOAD_ROOT;
	const char *root_name = "";

	if (take(compiler, "$ctx")) {
		root = OP_CONTEXT_ROOT;
		root_name = "$ctx.";
	} else if (take(compiler, "$app")) {
		root = OP_APP_ROOT;
		root_name = "$app.";
	} else if (*compiler->token.start == '$') {
		return expected(compiler, "$ctx.NAME or $app.PROVIDER:NAME");
	}
	if (*root_name && !take_dot(compiler))
		return expected(compiler, "a dot and the name of a context");
	compiler->truncation = OP_TRUNCATE_FIELD;
	return indexed ? parse_indexed_path(compiler, root, at_column)
		       : parse_dotted_path(compiler, root_name, at_column);
}

static bool parse_literal(struct compiler *compiler)
{
	const struct token *token = &compiler->token;

	compiler->truncation = token->kind == TOKEN_DOUBLE ? OP_TRUNCATE : 0;
	if (token->kind == TOKEN_STRING) {
		emit_string(compiler);
	} else if (token->kind == TOKEN_INTEGER || token->kind == TOKEN_DOUBLE) {
		emit(compiler, token->kind == TOKEN_DOUBLE ? OP_DOUBLE : OP_INTEGER,
		     column(compiler));
		append(&compiler->code, &token->integer, sizeof(token->integer));
	} else {
		return expected(compiler, "a field, a number or a string");
	}
	advance(compiler);
	return true;
}

static bool parse_expression(struct compiler *compiler, unsigned int precedence);

static bool parse_nested(struct compiler *compiler, unsigned int precedence)
{
	bool parsed;

	if (compiler->depth == LTTNG_UST_CTL_FILTER_MAX_DEPTH)
		return fail(compiler, "parentheses and operators nest more than 100 deep");
	compiler->depth++;
	parsed = parse_expression(compiler, precedence);
	compiler->depth--;
	return parsed;
}

static bool parse_operand(struct compiler *compiler)
{
	const uint32_t at_column = column(compiler);
	enum opcode op = 0;

	if (take(compiler, "("))
		return parse_nested(compiler, 0) &&
		       (take(compiler, ")") || expected(compiler, "an operator or ')'"));
	if (take(compiler, "-"))
		op = OP_NEGATE;
	else if (take(compiler, "!"))
		op = OP_NOT;
	else if (take(compiler, "~"))
		op = OP_BIT_NOT;
	else if (!take(compiler, "+"))
		return compiler->token.kind == TOKEN_NAME ? parse_path(compiler)
							  : parse_literal(compiler);
	if (!parse_nested(compiler, UINT8_MAX))
		return false;
	if (op)
		emit(compiler, op, at_column);
	return true;
}

static void emit_truncation(struct compiler *compiler, uint32_t at_column)
{
	if (compiler->truncation)
		emit(compiler, compiler->truncation, at_column);
}

static bool parse_logical(struct compiler *compiler, const struct binary_operator *binary,
			  uint32_t at_column)
{
	struct buffer *code = &compiler->code;
	size_t jump_off;

	emit_truncation(compiler, at_column);
	emit(compiler, binary->op, at_column);
	jump_off = code->length;
	append_u16(code, 0);
	if (!parse_nested(compiler, binary->precedence))
		return false;
	emit_truncation(compiler, at_column);
	if (code->length <= sizeof(code->bytes))
		memcpy(code->bytes + jump_off, &(uint16_t){(uint16_t)code->length},
		       sizeof(uint16_t));
	return true;
}

static const struct binary_operator *find_binary(const struct token *token)
{
	for (size_t i = 0; i < ARRAY_SIZE(binary_operators); i++) {
		if (token_is(token, binary_operators[i].spelling))
			return &binary_operators[i];
	}
	return NULL;
}

/* Takes the operators that bind more tightly than `precedence`. */
static bool parse_expression(struct compiler *compiler, unsigned int precedence)
{
	const struct binary_operator *binary;

	if (!parse_operand(compiler))
		return false;
	while ((binary = find_binary(&compiler->token)) && binary->precedence > precedence) {
		const uint32_t at_column = column(compiler);

		if (!binary->op)
			return fail(compiler, "filters have no arithmetic: +, -, *, / and %");
		advance(compiler);
		if (binary->op == OP_AND || binary->op == OP_OR) {
			if (!parse_logical(compiler, binary, at_column))
				return false;
		} else {
			if (!parse_nested(compiler, binary->precedence))
				return false;
			emit(compiler, binary->op, at_column);
		}
		compiler->truncation = 0;
	}
	return true;
}

static bool parse_filter(struct compiler *compiler)
{
	if (strnlen(compiler->text, LTTNG_UST_CTL_FILTER_MAX_LENGTH + 1) >
	    LTTNG_UST_CTL_FILTER_MAX_LENGTH)
		return fail(compiler, "the filter is longer than 65535 bytes");
	advance(compiler);
	if (!parse_expression(compiler, 0))
		return false;
	if (compiler->token.kind != TOKEN_END)
		return expected(compiler, "an operator");
	emit(compiler, OP_RETURN, column(compiler));
	if (compiler->code.length + compiler->table.length > BYTECODE_MAX_LENGTH)
		return fail(compiler, "the filter compiles to more than 65536 bytes");
	return true;
}

static int extract(const struct compiler *compiler, struct compiled *compiled)
{
	compiled->table_off = (uint32_t)compiler->code.length;
	compiled->length = compiled->table_off + (uint32_t)compiler->table.length;
	compiled->data = malloc(compiled->length);
	compiled->columns = calloc(compiled->table_off, sizeof(*compiled->columns));
	if (!compiled->data || !compiled->columns)
		return -ENOMEM;
	memcpy(mempcpy(compiled->data, compiler->code.bytes, compiler->code.length),
	       compiler->table.bytes, compiler->table.length);
	memcpy(compiled->columns, compiler->columns,
	       compiled->table_off * sizeof(*compiled->columns));
	return 0;
}

int compile_filter(const char *text, struct compiled *compiled,
		   struct lttng_ust_ctl_filter_error *error)
{
	struct compiler *compiler = calloc(1, sizeof(*compiler));
	int result;

	if (!compiler)
		return -ENOMEM;
	compiler->text = compiler->token.start = compiler->token.end = text;
	compiler->error = error;
	result = parse_filter(compiler) ? extract(compiler, compiled) : -EINVAL;
	free(compiler);
	return result;
}

void compiled_fini(struct compiled *compiled)
{
	free(compiled->data);
	free(compiled->columns);
}
