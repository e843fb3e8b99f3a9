/* Hooks a function's entry and return. */
#include <errno.h>
#include <string.h>

#include "liblttng-ust-userspace-probe/attach/events.h"
#include "liblttng-ust-userspace-probe/attach/imports.h"
#include "liblttng-ust-userspace-probe/attach/targets.h"

/* The fields of one end of a call, and where their values are. */
struct signature {
	struct probe_field fields[HOOK_MAX_ARGUMENTS];
	struct operand operands[HOOK_MAX_ARGUMENTS];
	unsigned count;
};

static void describe(struct signature *signature, enum hook_side side, const struct target *target)
{
	static const struct probe_field frame = {PROBE_FRAME_FIELD, {PROBE_POINTER, 8}};
	const struct probe_spec *spec = target->attachment->spec;

	if (side == HOOK_ON_RETURN) {
		signature->count = 1;
		signature->fields[0] = spec->result;
		signature->operands[0] = arch_result_operand(spec->result.type);
	} else {
		signature->count = spec->field_count;
		memcpy(signature->fields, spec->fields, spec->field_count * sizeof(*spec->fields));
		arch_argument_operands(spec->fields, spec->field_count, signature->operands);
	}
	if (!target->has_frame)
		return;
	signature->fields[signature->count] = frame;
	signature->operands[signature->count++] =
		(struct operand){.base = ARCH_FRAME, .index = ARCH_NO_REGISTER, .type = frame.type};
}

static int add_hook(struct point *point, enum hook_side side, const struct target *target,
		    struct probe_problem *problem)
{
	struct hook model = {.owner = target->attachment};
	struct argument arguments[HOOK_MAX_ARGUMENTS];
	struct signature signature;

	describe(&signature, side, target);
	for (unsigned i = 0; i < signature.count; i++)
		arguments[i] = (struct argument){signature.operands[i], signature.fields[i].type};
	model.argument_count = signature.count;
	model.event =
		events_declare("probe", target->name, side == HOOK_ON_RETURN ? "_return" : "_entry",
			       signature.fields, signature.count);
	if (!model.event || hooks_add(point, side, &model, arguments))
		return probe_out_of_memory(problem);
	return 0;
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
	int error = when & PROBE_AT_RETURN ? check_return(visit, target->address, problem) : 0;
	struct point *point;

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
