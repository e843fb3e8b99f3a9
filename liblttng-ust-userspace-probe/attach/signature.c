#include "liblttng-ust-userspace-probe/attach/signature.h"

#include <stdlib.h>
#include <string.h>

static const struct probe_type word = {PROBE_SIGNED, sizeof(uint64_t)};

struct signature *signature_begin(void)
{
	static struct signature signature;

	signature.field_count = signature.argument_count = 0;
	return &signature;
}

static void add(struct signature *signature, const struct probe_field *field,
		struct argument argument)
{
	argument.recorded = field->type;
	signature->fields[signature->field_count++] = *field;
	signature->arguments[signature->argument_count++] = argument;
}

void signature_add(struct signature *signature, const struct probe_field *field,
		   struct operand operand)
{
	add(signature, field, (struct argument){.operand = operand});
}

/* The low bytes of a register need no path, and so keep the hit quick. */
static struct argument argument_of(const struct probe_source *source)
{
	const struct probe_path *path = &source->path;
	struct argument argument = {.operand = arch_dwarf_operand(source->dwarf_register)};

	argument.operand.offset = source->addend;
	argument.operand.type =
		(struct probe_type){source->is_signed ? PROBE_SIGNED : PROBE_UNSIGNED, word.size};
	if (path->hop_count || path->bit_off || path->bit_count % 8)
		argument.path = *path;
	else
		argument.operand.type.size = path->bit_count / 8;
	return argument;
}

/* A hook reads a length just before its text. */
static void insert_length(struct signature *signature, unsigned idx, struct argument length)
{
	struct argument *place = &signature->arguments[idx];

	memmove(place + 1, place, (signature->argument_count++ - idx) * sizeof(*place));
	*place = length;
	place->is_length = true;
	if (!place->recorded.size)
		place->recorded = word;
}

void signature_add_value(struct signature *signature, const struct probe_value *value)
{
	if (signature->field_count == PROBE_MAX_FIELDS)
		return;
	if (value->length.path.bit_count)
		insert_length(signature, signature->argument_count, argument_of(&value->length));
	add(signature, &value->field, argument_of(&value->source));
}

/* The index of the argument that fills a field, or else their count. */
static unsigned find_argument(const struct signature *signature, const char *name)
{
	unsigned idx = 0;

	for (unsigned field = 0; idx < signature->argument_count; idx++) {
		if (!signature->arguments[idx].is_length &&
		    !strcmp(signature->fields[field++].name, name))
			break;
	}
	return idx;
}

void signature_add_lengths(struct signature *signature, const struct probe_spec *spec)
{
	for (unsigned i = 0; i < spec->field_count; i++) {
		const char *name = spec->wishes[i].length;
		const unsigned text = find_argument(signature, spec->fields[i].name);
		struct argument length = {.operand = arch_dwarf_operand(PROBE_NO_REGISTER)};
		unsigned other;

		if (!name || text == signature->argument_count)
			continue;
		other = find_argument(signature, name);
		/* If the argument was left out, the length is 0. */
		length.operand.offset = strtoull(name, NULL, 10);
		length.operand.type = word;
		insert_length(signature, text,
			      other < signature->argument_count ? signature->arguments[other]
								: length);
	}
}
