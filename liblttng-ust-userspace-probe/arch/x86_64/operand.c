/*
 * Parses the operands of SDT notes, which are the assembler's:
 *
 *   [[-]SIZE[f]@] ( %REGISTER | $SUM | [%fs:] [SUM] [ (BASE [,INDEX [,SCALE]]) ] )
 *
 * A SUM adds and subtracts numbers and at most one symbol.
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

struct parser {
	char *at;
	const struct symbol_resolver *resolver;
	struct operand *operand;
	struct probe_problem *problem;
	bool has_symbol;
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

static bool take_name(struct parser *parser, const char *name)
{
	return strspn(parser->at, LETTERS DIGITS) == strlen(name) && take(parser, name);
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

/* Bytes above ASCII belong to identifiers too. */
static size_t symbol_length(const char *text)
{
	size_t length = 0;

	while (text[length] &&
	       ((text[length] & 0x80) || strchr(LETTERS DIGITS "_.$", text[length])))
		length++;
	return length;
}

static int parse_symbol(struct parser *parser, uint64_t *value)
{
	char *name = parser->at, *end = name + symbol_length(name), saved = *end;
	enum symbol_use use = SYMBOL_ADDRESS;
	int error;

	if (end == name || parser->has_symbol)
		return reject(parser, "it is not an operand that compilers write");
	parser->has_symbol = true;
	parser->at = end;
	if (take(parser, "@tpoff"))
		use = SYMBOL_FROM_THREAD_POINTER;
	else if (take(parser, "@dtpoff"))
		use = SYMBOL_FROM_THREAD_BLOCK;
	else
		parser->is_through_table = take(parser, "@gotpcrel");
	*end = '\0';
	error = parser->resolver->resolve(parser->resolver, name, use, value, parser->problem);
	*end = saved;
	return error;
}

static int parse_sum(struct parser *parser)
{
	do {
		bool is_negative = take(parser, "-");
		uint64_t term = 0;
		int error = 0;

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

	/* A symbol's address does not depend on where the instruction is. */
	if (take(parser, "%rip)"))
		return parser->has_symbol ? 0 : reject(parser, "it is relative to no instruction");
	if (take(parser, "%") && parse_general(parser, &operand->base))
		return -EINVAL;
	if (take(parser, ",%")) {
		if (parse_general(parser, &operand->index))
			return -EINVAL;
		operand->scale = 1;
		if (take(parser, ",") && strspn(parser->at, "1248") == 1)
			operand->scale = *parser->at++ - '0';
	}
	return take(parser, ")") ? 0 : reject(parser, "its address is malformed");
}

static int parse_memory(struct parser *parser)
{
	int error = *parser->at == '(' ? 0 : parse_sum(parser);

	if (parser->is_through_table && parser->operand->is_thread_local)
		return reject(parser, "it is not an operand that compilers write");
	if (!parser->is_through_table)
		parser->operand->kind = OPERAND_MEMORY;
	return !error && take(parser, "(") ? parse_registers(parser) : error;
}

static int parse_size(struct parser *parser)
{
	char *end;
	long size = strtol(parser->at, &end, 10);
	bool is_real = *end == 'f';

	if (end == parser->at || end[is_real] != '@')
		return 0;
	parser->at = end + is_real + 1;
	if (size < -8 || size > 8 || __builtin_popcountl(labs(size)) != 1 ||
	    (is_real && labs(size) < 4))
		return reject(parser, "only values of 1, 2, 4 and 8 bytes can be read");
	parser->operand->type.size = labs(size);
	if (is_real || size > 0)
		parser->operand->type.class = is_real ? PROBE_REAL : PROBE_UNSIGNED;
	return 0;
}

static int parse(struct parser *parser)
{
	int error = parse_size(parser);

	if (error)
		return error;
	parser->operand->is_thread_local = take(parser, "%fs:");
	if (!parser->operand->is_thread_local && take(parser, "%"))
		error = parse_register(parser);
	else if (!parser->operand->is_thread_local && take(parser, "$"))
		error = parse_sum(parser);
	else
		error = parse_memory(parser);
	return !error && *parser->at ? reject(parser, "it has an unknown ending") : error;
}

int arch_operand_parse(const char **text, const struct symbol_resolver *resolver,
		       struct operand *operand, struct probe_problem *problem)
{
	const char *start = *text + strspn(*text, " ");
	size_t length = strcspn(start, " ");
	char copy[MAX_OPERAND_LENGTH + 1];
	struct parser parser = {copy, resolver, operand, problem, false, false};

	*text = start + length + strspn(start + length, " ");
	*operand = (struct operand){
		.base = ARCH_NO_REGISTER, .index = ARCH_NO_REGISTER, .type = {PROBE_SIGNED, 8}};
	if (length > MAX_OPERAND_LENGTH)
		return reject(&parser, "it is too long");
	memcpy(copy, start, length);
	copy[length] = '\0';
	return parse(&parser);
}
