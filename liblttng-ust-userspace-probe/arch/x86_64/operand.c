/*
 * Parses the operands of SDT notes, which are the assembler's:
 *
 *   [[-]SIZE[f]@] ( %REGISTER | $SUM | [%fs:] [SUM] [ (BASE [,INDEX [,SCALE]]) ] )
 *
 * A SUM adds and subtracts numbers and at most one symbol. In Intel's syntax, as -masm=intel
 * writes it, a SUM may hold the registers too:
 *
 *   [[-]SIZE[f]@] ( REGISTER | NUMBER | OFFSET [FLAT:] SUM | [TYPE PTR] [fs:] [SUM] [ '[' SUM ']' ]
 * )
 */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "liblttng-ust-userspace-probe/patch/arch.h"

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define MAX_OPERAND_LENGTH 1023
#define LOWEST_ADDRESS 65536

struct parser {
	char *at;
	const struct symbol_resolver *resolver;
	struct operand *operand;
	struct probe_problem *problem;
	bool is_intel;
	bool has_symbol;
	bool is_from_rip;
	bool is_through_table; /* the operand is the symbol's entry in the GOT */
};

static int reject(const struct parser *parser, const char *why)
{
	return probe_fail(parser->problem, -EINVAL, "%s", why);
}

static bool take(struct parser *parser, const char *token)
{
	if (strncasecmp(parser->at, token, strlen(token)) != 0)
		return false;
	parser->at += strlen(token);
	return true;
}

/* Bytes above ASCII belong to identifiers too. */
static size_t symbol_length(const char *text)
{
	size_t length = 0;

	while (text[length] &&
	       ((text[length] & 0x80) || strchr(LETTERS DIGITS "_.$", text[length])))
		length++;
	return length;
}

static bool take_name(struct parser *parser, const char *name)
{
	return symbol_length(parser->at) == strlen(name) && take(parser, name);
}

static bool take_numbered(struct parser *parser, const char *prefix, unsigned number,
			  const char *suffix)
{
	char name[16];

	snprintf(name, sizeof(name), "%s%u%s", prefix, number, suffix);
	return take_name(parser, name);
}

static int parse_general(struct parser *parser, uint8_t *number)
{
	static const char *const names[8][4] = {
		{"rax", "eax", "ax", "al"},  {"rcx", "ecx", "cx", "cl"},
		{"rdx", "edx", "dx", "dl"},  {"rbx", "ebx", "bx", "bl"},
		{"rsp", "esp", "sp", "spl"}, {"rbp", "ebp", "bp", "bpl"},
		{"rsi", "esi", "si", "sil"}, {"rdi", "edi", "di", "dil"},
	};
	static const char *const suffixes[4] = {"", "d", "w", "b"};

	for (unsigned i = 0; i < 16; i++) {
		for (unsigned width = 0; width < 4; width++) {
			if (i < 8 ? take_name(parser, names[i][width])
				  : take_numbered(parser, "r", i, suffixes[width])) {
				*number = i;
				return 0;
			}
		}
	}
	return reject(parser, "it names a register that cannot be read");
}

static int parse_register(struct parser *parser)
{
	static const char *const high_bytes[] = {"ah", "ch", "dh", "bh"};
	struct operand *operand = parser->operand;

	for (unsigned i = 0; i < 16; i++) {
		if (take_numbered(parser, "xmm", i, ""))
			operand->kind = OPERAND_VECTOR;
		else if (i < ARRAY_SIZE(high_bytes) && take_name(parser, high_bytes[i]))
			operand->shift = 8;
		else
			continue;
		operand->base = i;
		return 0;
	}
	return parse_general(parser, &operand->base);
}

static int parse_symbol(struct parser *parser, uint64_t *value)
{
	char *name = parser->at, *end = name + symbol_length(name), saved = *end;
	enum symbol_use use = SYMBOL_ADDRESS;
	uint64_t table = 0;
	int error = 0;

	if (end == name || parser->has_symbol)
		return reject(parser, "it is not an operand that compilers write");
	parser->has_symbol = true;
	parser->at = end;
	if (take(parser, "@tpoff"))
		use = SYMBOL_FROM_THREAD_POINTER;
	else if (take(parser, "@dtpoff"))
		use = SYMBOL_FROM_THREAD_BLOCK;
	else if (take(parser, "@gotoff"))
		error = parser->resolver->resolve(parser->resolver, "_GLOBAL_OFFSET_TABLE_", use,
						  &table, parser->problem);
	else
		parser->is_through_table = take(parser, "@gotpcrel");
	*end = '\0';
	if (!error)
		error = parser->resolver->resolve(parser->resolver, name, use, value,
						  parser->problem);
	*end = saved;
	*value -= table;
	return error;
}

static uint8_t take_scale(struct parser *parser)
{
	return strspn(parser->at, DIGITS) == 1 && strchr("1248", *parser->at) ? *parser->at++ - '0'
									      : 0;
}

/* One term of an address in Intel's syntax: rip, rax, rax*4 or 4*rax. */
static bool take_register_term(struct parser *parser)
{
	struct operand *operand = parser->operand;
	char *start = parser->at;
	uint8_t scale = *start && start[1] == '*' ? take_scale(parser) : 0, number;

	if (!scale && take_name(parser, "rip"))
		return parser->is_from_rip = true;
	parser->at += scale != 0;
	if (parse_general(parser, &number) ||
	    (!scale && take(parser, "*") && !(scale = take_scale(parser))) ||
	    (operand->index != ARCH_NO_REGISTER && (scale || operand->base != ARCH_NO_REGISTER))) {
		parser->at = start;
		return false;
	}
	if (!scale && operand->base == ARCH_NO_REGISTER) {
		operand->base = number;
	} else {
		operand->index = number;
		operand->scale = scale ?: 1;
	}
	return true;
}

static int parse_sum(struct parser *parser)
{
	do {
		bool is_negative = take(parser, "-");
		uint64_t term = 0;
		int error = 0;

		if (parser->is_intel && !is_negative && take_register_term(parser))
			continue;
		if (strspn(parser->at, DIGITS))
			term = strtoull(parser->at, &parser->at, 0);
		else if (is_negative)
			error = reject(parser, "it subtracts a symbol");
		else
			error = parse_symbol(parser, &term);
		if (error)
			return error;
		parser->operand->offset += is_negative ? -term : term;
	} while (*parser->at == '-' || take(parser, "+"));
	return 0;
}

static int parse_registers(struct parser *parser)
{
	struct operand *operand = parser->operand;

	parser->is_from_rip = take(parser, "%rip)");
	if (parser->is_from_rip)
		return 0;
	if (take(parser, "%") && parse_general(parser, &operand->base))
		return -EINVAL;
	if (take(parser, ",%")) {
		if (parse_general(parser, &operand->index))
			return -EINVAL;
		operand->scale = take(parser, ",") ? take_scale(parser) ?: 1 : 1;
	}
	return take(parser, ")") ? 0 : reject(parser, "its address is malformed");
}

static int parse_brackets(struct parser *parser)
{
	int error;

	parser->is_intel = true;
	error = parse_sum(parser);
	return error || take(parser, "]") ? error : reject(parser, "its address is malformed");
}

static int parse_memory(struct parser *parser)
{
	int error = *parser->at == '(' || *parser->at == '[' ? 0 : parse_sum(parser);

	if (!error && take(parser, "("))
		error = parse_registers(parser);
	else if (!error && take(parser, "["))
		error = parse_brackets(parser);
	if (error)
		return error;
	if (parser->is_through_table && parser->operand->is_thread_local)
		return reject(parser, "it is not an operand that compilers write");
	/* A symbol's address does not depend on where the instruction is. */
	if (parser->is_from_rip && !parser->has_symbol)
		return reject(parser, "it is relative to no instruction");
	if (!parser->is_through_table)
		parser->operand->kind = OPERAND_MEMORY;
	return 0;
}

/* Of the SIZE@ that the text starts with, or 0. */
static size_t size_length(const char *text)
{
	const size_t sign = *text == '-', digits = strspn(text + sign, DIGITS);
	const size_t length = sign + digits + (text[sign + digits] == 'f');

	return digits && text[length] == '@' ? length + 1 : 0;
}

static int parse_size(struct parser *parser)
{
	const size_t length = size_length(parser->at);
	const long size = strtol(parser->at, NULL, 10);
	const bool is_real = length && parser->at[length - 2] == 'f';

	if (!length)
		return 0;
	parser->at += length;
	if (size < -8 || size > 8 || __builtin_popcountl(labs(size)) != 1 ||
	    (is_real && labs(size) < 4))
		return reject(parser, "only values of 1, 2, 4 and 8 bytes can be read");
	parser->operand->type.size = labs(size);
	if (is_real || size > 0)
		parser->operand->type.class = is_real ? PROBE_REAL : PROBE_UNSIGNED;
	return 0;
}

/* Of the "TYPE PTR " that the text starts with, or 0. */
static size_t type_length(const char *text)
{
	const size_t length = strspn(text, LETTERS);

	return strncasecmp(text + length, " ptr ", 5) == 0 ? length + 5 : 0;
}

/* A number alone is a constant in Intel's syntax, and an address in the other. */
static bool is_bare_constant(const struct parser *parser)
{
	char *end;
	const long long number = strtoll(parser->at, &end, 0);

	return end != parser->at && !*end &&
	       (!parser->resolver->is_usual || number < LOWEST_ADDRESS);
}

static bool take_bare_register(struct parser *parser)
{
	return !parser->at[symbol_length(parser->at)] && !parse_register(parser);
}

static void drop_spaces(char *text)
{
	for (const char *from = text; (*text = *from); from++)
		text += *from != ' ';
}

static int parse_place(struct parser *parser)
{
	const size_t type = type_length(parser->at);
	bool is_constant;

	parser->at += type;
	is_constant = !type && take(parser, "offset ");
	drop_spaces(parser->at);
	parser->operand->is_thread_local =
		!is_constant && (take(parser, "%fs:") || take(parser, "fs:"));
	if (!take(parser, "ds:"))
		take(parser, "flat:");
	if (type || parser->operand->is_thread_local)
		return parse_memory(parser);
	if (is_constant || take(parser, "$") || is_bare_constant(parser))
		return parse_sum(parser);
	if (take(parser, "%"))
		return parse_register(parser);
	return take_bare_register(parser) ? 0 : parse_memory(parser);
}

static int parse(struct parser *parser)
{
	const int error = parse_size(parser) ?: parse_place(parser);

	return !error && *parser->at ? reject(parser, "it has an unknown ending") : error;
}

/* Spaces part the operands, but also follow a keyword and lie within brackets. */
static size_t operand_length(const char *start)
{
	const char *end = start + size_length(start);
	int depth = 0;

	end += strncasecmp(end, "offset ", 7) == 0 ? 7 : type_length(end);
	for (; *end && (*end != ' ' || (depth > 0 && !size_length(end + 1))); end++)
		depth += (*end == '(' || *end == '[') - (*end == ')' || *end == ']');
	return end - start;
}

bool arch_operands_are_usual(const char *operands)
{
	return strpbrk(operands, "%$") != NULL;
}

int arch_operand_parse(const char **text, const struct symbol_resolver *resolver,
		       struct operand *operand, struct probe_problem *problem)
{
	const char *start = *text + strspn(*text, " ");
	size_t length = operand_length(start);
	char copy[MAX_OPERAND_LENGTH + 1] = "";
	struct parser parser = {
		.at = copy, .resolver = resolver, .operand = operand, .problem = problem};

	*text = start + length + strspn(start + length, " ");
	*operand = (struct operand){
		.base = ARCH_NO_REGISTER, .index = ARCH_NO_REGISTER, .type = {PROBE_SIGNED, 8}};
	if (length > MAX_OPERAND_LENGTH)
		return reject(&parser, "it is too long");
	memcpy(copy, start, length);
	return parse(&parser);
}
