/* Turns untrusted bytecode into an expression that is known to be well formed. */
#include "common/filter/expression.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* An && or || whose right operand has not ended yet. */
struct gate {
	uint32_t node_idx;
	uint32_t code_off;
	uint32_t end_off;
	uint32_t depth; /* with its left operand, which nothing may consume meanwhile */
};

/* It runs twice: without arrays to count, then with them to fill. */
struct decoder {
	struct expression *out;
	const unsigned char *code;
	uint32_t code_length;
	uint32_t off;
	uint32_t instruction_off;
	const char *table;
	uint32_t table_length;
	uint32_t entry_off; /* entries are in the order of their instructions */
	size_t step_count;
	size_t text_length;
	uint32_t depth;
	uint32_t operands[EXPRESSION_MAX_STACK]; /* the first node of each */
	uint32_t gate_count;
	struct gate gates[EXPRESSION_MAX_STACK];
};

static bool take(struct decoder *decoder, void *operand, size_t size)
{
	if (decoder->code_length - decoder->off < size)
		return false;
	memcpy(operand, decoder->code + decoder->off, size);
	decoder->off += size;
	return true;
}

static bool take_opcode(struct decoder *decoder, enum opcode op)
{
	if (decoder->off == decoder->code_length || decoder->code[decoder->off] != op)
		return false;
	decoder->off++;
	return true;
}

static bool at_gate_end(const struct decoder *decoder)
{
	return decoder->gate_count &&
	       decoder->gates[decoder->gate_count - 1].end_off == decoder->off;
}

/* Replaces `arity` operands with the node's result. */
static bool add_node(struct decoder *decoder, struct node node, uint32_t arity)
{
	struct expression *out = decoder->out;
	uint32_t floor = decoder->gate_count ? decoder->gates[decoder->gate_count - 1].depth : 0;

	if (decoder->depth - floor < arity || decoder->depth - arity == EXPRESSION_MAX_STACK)
		return false;
	decoder->depth -= arity;
	if (!arity)
		decoder->operands[decoder->depth] = out->node_count;
	node.first = decoder->operands[decoder->depth++];
	node.code_off = decoder->instruction_off;
	if (decoder->depth > out->stack_size)
		out->stack_size = decoder->depth;
	if (out->nodes)
		out->nodes[out->node_count] = node;
	out->node_count++;
	return true;
}

static const char *next_text(const struct decoder *decoder)
{
	return decoder->out->texts ? decoder->out->texts + decoder->text_length : NULL;
}

static void add_char(struct decoder *decoder, char c)
{
	if (decoder->out->texts)
		decoder->out->texts[decoder->text_length] = c;
	decoder->text_length++;
}

static bool decode_text(struct decoder *decoder, enum opcode op)
{
	const char *text = (const char *)decoder->code + decoder->off;
	const char *end = memchr(text, 0, decoder->code_length - decoder->off);
	struct value literal = {op == OP_GLOB ? VALUE_GLOB : VALUE_STRING,
				.text = next_text(decoder)};

	if (!end)
		return false;
	decoder->off += end + 1 - text;
	for (; text < end; text++, literal.length++) {
		if (op == OP_STRING && *text == '*') {
			literal.type = VALUE_PREFIX;
			break;
		}
		if (op == OP_STRING && text[0] == '\\' && (text[1] == '*' || text[1] == '\\'))
			text++;
		add_char(decoder, *text);
	}
	add_char(decoder, '\0');
	return add_node(decoder, (struct node){OP_LITERAL, .literal = literal}, 0);
}

static bool decode_number(struct decoder *decoder, enum opcode op)
{
	struct value literal = {.type = op == OP_DOUBLE ? VALUE_DOUBLE : VALUE_INTEGER};

	if (!take(decoder, &literal.integer, sizeof(literal.integer)))
		return false;
	/* Folds `-5` into one literal, but not the minus of `-(x && 5)`. */
	if (!at_gate_end(decoder) && take_opcode(decoder, OP_NEGATE)) {
		if (op == OP_DOUBLE)
			literal.real = -literal.real;
		else
			literal.integer = (int64_t)(0 - (uint64_t)literal.integer);
	}
	return add_node(decoder, (struct node){OP_LITERAL, .literal = literal}, 0);
}

/* The name in the next table entry, which must be that of the instruction at `code_off`. */
static const char *take_name(struct decoder *decoder, uint32_t code_off)
{
	uint32_t left = decoder->table_length - decoder->entry_off;
	const char *entry = decoder->table + decoder->entry_off, *end;
	uint16_t owner;

	if (left <= sizeof(owner))
		return NULL;
	memcpy(&owner, entry, sizeof(owner));
	end = memchr(entry + sizeof(owner), 0, left - sizeof(owner));
	if (!end || owner != code_off)
		return NULL;
	decoder->entry_off += end + 1 - entry;
	return entry + sizeof(owner);
}

static void add_step(struct decoder *decoder, struct lttng_ust_ctl_filter_step step)
{
	if (decoder->out->steps)
		decoder->out->steps[decoder->step_count] = step;
	decoder->step_count++;
}

static void add_name(struct decoder *decoder, const char *name, size_t length)
{
	add_step(decoder, (struct lttng_ust_ctl_filter_step){.name = next_text(decoder)});
	for (size_t i = 0; i < length; i++)
		add_char(decoder, name[i]);
	add_char(decoder, '\0');
}

static bool add_path(struct decoder *decoder, enum lttng_ust_ctl_filter_scope scope,
		     size_t first_step)
{
	struct expression *out = decoder->out;

	if (out->paths)
		out->paths[out->path_count] = (struct lttng_ust_ctl_filter_path){
			.scope = scope,
			.step_count = decoder->step_count - first_step,
			.steps = out->steps + first_step,
		};
	return add_node(decoder, (struct node){OP_LOAD, .path_idx = out->path_count++}, 0);
}

static enum lttng_ust_ctl_filter_scope scope_of(const char *name)
{
	if (!strncmp(name, "$ctx.", strlen("$ctx.")))
		return LTTNG_UST_CTL_FILTER_CONTEXT;
	return strncmp(name, "$app.", strlen("$app.")) ? LTTNG_UST_CTL_FILTER_PAYLOAD
						       : LTTNG_UST_CTL_FILTER_APP;
}

static bool decode_dotted_path(struct decoder *decoder, enum opcode op)
{
	const char *name = take_name(decoder, decoder->instruction_off);
	const size_t first_step = decoder->step_count;
	uint16_t unused;
	enum lttng_ust_ctl_filter_scope scope;

	if (!name || !take(decoder, &unused, sizeof(unused)))
		return false;
	if (op == OP_FIELD) {
		do {
			size_t length = strcspn(name, ".");

			add_name(decoder, name, length);
			name += length;
		} while (*name++);
		return add_path(decoder, LTTNG_UST_CTL_FILTER_PAYLOAD, first_step);
	}
	scope = scope_of(name);
	name += strlen(scope_root(scope));
	add_name(decoder, name, strlen(name));
	return scope != LTTNG_UST_CTL_FILTER_PAYLOAD && add_path(decoder, scope, first_step);
}

static bool decode_member(struct decoder *decoder, enum lttng_ust_ctl_filter_scope scope)
{
	const char *name = take_name(decoder, decoder->off - 1);
	uint16_t name_off;

	if (!name || !take(decoder, &name_off, sizeof(name_off)) ||
	    name - decoder->table != name_off)
		return false;
	/* Programs that ask for a capture through liblttng-ctl may repeat the root in the name. */
	if (scope == scope_of(name))
		name += strlen(scope_root(scope));
	add_name(decoder, name, strlen(name));
	return true;
}

static bool decode_path(struct decoder *decoder, enum lttng_ust_ctl_filter_scope scope)
{
	const size_t first_step = decoder->step_count;

	for (;;) {
		struct lttng_ust_ctl_filter_step element = {0};

		if (take_opcode(decoder, OP_MEMBER)) {
			if (!decode_member(decoder, scope))
				return false;
		} else if (decoder->step_count == first_step) {
			return false;
		} else if (take_opcode(decoder, OP_ELEMENT)) {
			if (!take(decoder, &element.index, sizeof(element.index)))
				return false;
			add_step(decoder, element);
		} else {
			/* A capture leaves it out. */
			take_opcode(decoder, OP_LOAD);
			return add_path(decoder, scope, first_step);
		}
	}
}

static bool open_gate(struct decoder *decoder, enum opcode op)
{
	uint16_t end_off;

	if (!take(decoder, &end_off, sizeof(end_off)) ||
	    decoder->gate_count == ARRAY_SIZE(decoder->gates) ||
	    !add_node(decoder, (struct node){.op = op}, 1))
		return false;
	decoder->gates[decoder->gate_count++] = (struct gate){
		decoder->out->node_count - 1, decoder->instruction_off, end_off, decoder->depth};
	return true;
}

/* A gate whose end is not the start of an instruction stays open, and fails the return. */
static bool close_gates(struct decoder *decoder)
{
	while (at_gate_end(decoder)) {
		const struct gate *gate = &decoder->gates[--decoder->gate_count];

		decoder->instruction_off = gate->code_off;
		if (decoder->out->nodes)
			decoder->out->nodes[gate->node_idx].join_idx = decoder->out->node_count;
		if (decoder->depth != gate->depth + 1 ||
		    !add_node(decoder, (struct node){.op = OP_JOIN}, 2))
			return false;
	}
	return true;
}

static bool decode_instruction(struct decoder *decoder, enum opcode op)
{
	switch (op) {
	case OP_NEGATE:
	case OP_NOT:
	case OP_BIT_NOT:
		return add_node(decoder, (struct node){.op = op}, 1);
	case OP_TRUNCATE:
	case OP_TRUNCATE_FIELD:
		return add_node(decoder, (struct node){.op = OP_TRUNCATE}, 1);
	case OP_AND:
	case OP_OR:
		return open_gate(decoder, op);
	case OP_INTEGER:
	case OP_DOUBLE:
		return decode_number(decoder, op);
	case OP_STRING:
	case OP_GLOB:
		return decode_text(decoder, op);
	case OP_FIELD:
	case OP_CONTEXT:
		return decode_dotted_path(decoder, op);
	case OP_CONTEXT_ROOT:
		return decode_path(decoder, LTTNG_UST_CTL_FILTER_CONTEXT);
	case OP_APP_ROOT:
		return decode_path(decoder, LTTNG_UST_CTL_FILTER_APP);
	case OP_PAYLOAD_ROOT:
		return decode_path(decoder, LTTNG_UST_CTL_FILTER_PAYLOAD);
	default:
		return opcode_is_binary(op) && add_node(decoder, (struct node){.op = op}, 2);
	}
}

static bool decode(struct decoder *decoder)
{
	decoder->out->node_count = 0;
	decoder->out->path_count = 0;
	for (;;) {
		uint8_t op;

		if (!close_gates(decoder) || !take(decoder, &op, sizeof(op)))
			return false;
		decoder->instruction_off = decoder->off - 1;
		if (op == OP_RETURN)
			return decoder->depth == 1 && !decoder->gate_count;
		if (!decode_instruction(decoder, op))
			return false;
	}
}

int expression_decode(struct expression *expression, const unsigned char *data, uint32_t length,
		      uint32_t table_off)
{
	struct decoder counter = {.out = expression, .code = data, .code_length = table_off};
	struct decoder filler;

	*expression = (struct expression){0};
	if (length > BYTECODE_MAX_LENGTH || table_off > length)
		return -EINVAL;
	counter.table = (const char *)data + table_off;
	counter.table_length = length - table_off;
	filler = counter;
	if (!decode(&counter))
		return -EINVAL;
	expression->nodes = calloc(expression->node_count + 1, sizeof(*expression->nodes));
	expression->paths = calloc(expression->path_count + 1, sizeof(*expression->paths));
	expression->steps = calloc(counter.step_count + 1, sizeof(*expression->steps));
	expression->texts = malloc(counter.text_length + 1);
	if (!expression->nodes || !expression->paths || !expression->steps || !expression->texts)
		return -ENOMEM;
	return decode(&filler) ? 0 : -EINVAL;
}

void expression_fini(struct expression *expression)
{
	free(expression->nodes);
	free(expression->paths);
	free(expression->steps);
	free(expression->texts);
}
