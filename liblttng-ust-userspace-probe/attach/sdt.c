/* Hooks an SDT site. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "liblttng-ust-userspace-probe/attach/events.h"
#include "liblttng-ust-userspace-probe/attach/report.h"
#include "liblttng-ust-userspace-probe/attach/signature.h"
#include "liblttng-ust-userspace-probe/attach/targets.h"

struct site_reader {
	struct symbol_resolver resolver;
	const struct visit *visit;
	const struct target *target;
	struct signature *signature;
};

static int resolve(const struct symbol_resolver *self, const char *name, enum symbol_use use,
		   uint64_t *value, struct probe_problem *problem)
{
	const struct site_reader *reader = CONTAINER_OF(self, const struct site_reader, resolver);
	const struct object *object = reader->visit->object;
	int error = probe_binary_find_symbol(reader->visit->binary, name, reader->target->address,
					     value);

	if (error)
		return probe_fail(problem, error, "the file has %s symbol named %.100s",
				  error == -ENOENT ? "no" : "more than one", name);
	/* In a program, the linker makes every access to TLS relative to the thread pointer. */
	if (use == SYMBOL_ADDRESS)
		*value += object->bias;
	else if (object->is_main)
		*value += object->tls_offset;
	else if (use == SYMBOL_FROM_THREAD_POINTER)
		return probe_fail(problem, -ENOTSUP, "%.100s is a library's thread-local", name);
	return 0;
}

/* Integers default to 64 bits, so that sites whose operands differ in size share one event. */
static void add_argument(struct site_reader *reader, unsigned position, struct operand operand)
{
	const struct probe_spec *spec = reader->target->attachment->spec;
	struct probe_field field = {.type = {operand.type.class, sizeof(uint64_t)}};

	if (spec->list == PROBE_LIST_TYPED)
		field = spec->fields[position];
	else
		snprintf(field.name, sizeof(field.name), "arg%u", position + 1);
	if (field.type.class == PROBE_REAL)
		field.type.size =
			operand.type.size == sizeof(float) ? sizeof(float) : sizeof(double);
	signature_add(reader->signature, &field, operand);
}

/* An argument that cannot be located is left out, and the event is still counted. */
static int read_arguments(struct site_reader *reader, struct probe_problem *problem)
{
	const struct target *target = reader->target;
	const struct probe_spec *spec = target->attachment->spec;
	const char *text = target->site->operands + strspn(target->site->operands, " ");
	unsigned wanted = spec->list == PROBE_LIST_TYPED ? spec->field_count : PROBE_MAX_FIELDS,
		 position;
	struct operand operand;

	for (position = 0; *text && position < wanted; position++) {
		const char *start = text;

		if (arch_operand_parse(&text, &reader->resolver, &operand, problem))
			report_problem("argument %u of %.200s in %s is left out: '%.*s': %s",
				       position + 1, target->name,
				       basename(reader->visit->object->path),
				       (int)(text - start - (*text != '\0')), start, problem->text);
		else
			add_argument(reader, position, operand);
	}
	if (position < spec->field_count)
		return probe_fail(problem, -EINVAL, "%u arguments were named, but it has %u",
				  spec->field_count, position);
	signature_add_lengths(reader->signature, spec);
	return 0;
}

static bool is_writable(const struct object *object, uint64_t address, size_t size)
{
	bool is_inside = false;

	for (size_t i = 0; i < object->segment_count; i++) {
		const Elf64_Phdr *segment = &object->segments[i];

		if (segment->p_memsz < size || address - segment->p_vaddr > segment->p_memsz - size)
			continue;
		if (segment->p_type == PT_GNU_RELRO)
			return false;
		is_inside |= segment->p_type == PT_LOAD && (segment->p_flags & PF_W);
	}
	return is_inside;
}

/* A site that does not show its syntax is taken to have that of most others. */
static bool has_usual_syntax(const struct probe_binary *binary, const struct probe_sdt_site *site)
{
	size_t usual = 0, unclear = 0;

	if (!*site->operands || arch_operands_are_usual(site->operands))
		return true;
	for (size_t i = 0; i < binary->site_count; i++) {
		const char *operands = binary->sites[i].operands;

		usual += arch_operands_are_usual(operands);
		unclear += *operands && !arch_operands_are_usual(operands);
	}
	return usual > unclear;
}

int sdt_attach(struct visit *visit, const struct target *target, struct probe_problem *problem)
{
	const struct probe_sdt_site *site = target->site;
	struct site_reader reader = {.resolver = {resolve, has_usual_syntax(visit->binary, site)},
				     .visit = visit,
				     .target = target};
	struct hook model = {.owner = target->attachment};
	struct point *point;
	int error;

	if (site->semaphore && !is_writable(visit->object, site->semaphore, sizeof(uint16_t)))
		return probe_fail(problem, -ENOTSUP, "its semaphore is not in writable memory");
	error = hooks_open_point(visit, site->address, PROBE_SDT, target->attachment->allow_trap,
				 &point, problem);
	if (error)
		return error;
	reader.signature = signature_begin();
	error = read_arguments(&reader, problem);
	if (error)
		return error;
	model.event = events_declare(site->provider, site->name, "", reader.signature->fields,
				     reader.signature->field_count);
	model.argument_count = reader.signature->argument_count;
	if (site->semaphore)
		model.semaphore = (uint16_t *)(visit->object->bias + site->semaphore);
	if (!model.event || hooks_add(point, HOOK_ON_ARRIVAL, &model, reader.signature->arguments))
		return probe_out_of_memory(problem);
	return 0;
}
