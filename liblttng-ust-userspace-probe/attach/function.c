/* Hooks a function's entry and return. */
#include <errno.h>

#include "liblttng-ust-userspace-probe/attach/events.h"
#include "liblttng-ust-userspace-probe/attach/imports.h"
#include "liblttng-ust-userspace-probe/attach/signature.h"
#include "liblttng-ust-userspace-probe/attach/targets.h"

static void describe(struct signature *signature, enum hook_side side, const struct target *target)
{
	static const struct probe_field frame = {PROBE_FRAME_FIELD, {PROBE_POINTER, 8}};
	const struct probe_spec *spec = target->attachment->spec;
	const struct probe_match *match = target->match;
	struct operand operands[PROBE_MAX_FIELDS];

	if (side == HOOK_ON_RETURN && (spec->has_result || !match->has_values)) {
		signature_add(signature, &spec->result, arch_result_operand(spec->result.type));
	} else if (match->has_values) {
		for (size_t i = 0; i < match->value_count; i++) {
			if (match->values[i].is_result == (side == HOOK_ON_RETURN))
				signature_add_value(signature, &match->values[i]);
		}
	} else if (spec->list == PROBE_LIST_TYPED) {
		arch_argument_operands(spec->fields, spec->field_count, operands);
		for (unsigned i = 0; i < spec->field_count; i++)
			signature_add(signature, &spec->fields[i], operands[i]);
		signature_add_lengths(signature, spec);
	}
	if (target->has_frame)
		signature_add(signature, &frame,
			      (struct operand){.base = ARCH_FRAME,
					       .index = ARCH_NO_REGISTER,
					       .type = frame.type});
}

static int add_hook(struct point *point, enum hook_side side, const struct target *target,
		    struct probe_problem *problem)
{
	struct hook model = {.owner = target->attachment};
	struct signature *signature = signature_begin();

	describe(signature, side, target);
	model.argument_count = signature->argument_count;
	model.event =
		events_declare("probe", target->name, side == HOOK_ON_RETURN ? "_return" : "_entry",
			       signature->fields, signature->field_count);
	if (!model.event || hooks_add(point, side, &model, signature->arguments))
		return probe_out_of_memory(problem);
	return 0;
}

/* A patch in the middle of an instruction would wreck the program. */
static int check_address(struct visit *visit, const struct target *target,
			 struct probe_problem *problem)
{
	if (!target->attachment->spec->address)
		return 0;
	if (!visit_code(visit))
		return probe_out_of_memory(problem);
	if (arch_code_starts_function(visit->code, target->address))
		return 0;
	return probe_fail(problem, -ENOTSUP,
			  "no function is known to start at this address of the file");
}

static int check_return(struct visit *visit, uint64_t address, struct probe_problem *problem)
{
	if (!visit->imports && visit_code(visit)) {
		visit->imports = imports_create(visit->object, visit->code);
		callers_set_listed(visit->object->callers,
				   arch_code_take_listed_returns(visit->code));
	}
	if (!visit->imports)
		return probe_out_of_memory(problem);
	if (!arch_code_is_called(visit->code, address))
		return probe_fail(problem, -ENOTSUP,
				  "it is entered without a return address; probe it @entry only");
	if (arch_code_reads_return_address(visit->code, address, visit->imports))
		return probe_fail(problem, -ENOTSUP,
				  "it looks at its return address, or ends by jumping to a "
				  "function that does; probe it @entry only");
	return 0;
}

int function_attach(struct visit *visit, const struct target *target, struct probe_problem *problem)
{
	const struct attachment *attachment = target->attachment;
	unsigned when = attachment->spec->when;
	int error = check_address(visit, target, problem);
	struct point *point;

	if (!error && (when & PROBE_AT_RETURN))
		error = check_return(visit, target->address, problem);
	if (error)
		return error;
	error = hooks_open_point(visit, target->address, PROBE_FUNCTION, attachment->allow_trap,
				 &point, problem);
	if (!error && (when & PROBE_AT_RETURN))
		error = add_hook(point, HOOK_ON_RETURN, target, problem);
	if (!error && (when & PROBE_AT_ENTRY))
		error = add_hook(point, HOOK_ON_ARRIVAL, target, problem);
	return error;
}
