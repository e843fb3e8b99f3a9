/* Hooks a function's entry and return. */
#include <errno.h>
#include <string.h>

#include "liblttng-ust-userspace-probe/attach/events.h"
#include "liblttng-ust-userspace-probe/attach/targets.h"

/* These find their caller by the return address, so a stub in its place would mislead them. */
static bool reads_return_address(const struct probe_binary *binary, uint64_t address)
{
	static const char *const names[] = {
		"dlopen",
		"dlmopen",
		"dlsym",
		"dlvsym",
		"dl_iterate_phdr",
		"mcount",
		"_mcount",
		"__fentry__",
		"__morestack",
		"_dl_mcount_wrapper",
		"_dl_mcount_wrapper_check",
	};

	for (size_t i = 0; i < binary->function_count; i++) {
		for (size_t j = 0; binary->functions[i].address == address && j < ARRAY_SIZE(names);
		     j++) {
			if (strcmp(binary->functions[i].name, names[j]) == 0)
				return true;
		}
	}
	return false;
}

static int add_hook(struct point *point, enum hook_side side, const struct target *target,
		    struct probe_problem *problem)
{
	const struct probe_spec *spec = target->attachment->spec;
	bool is_return = side == HOOK_ON_RETURN;
	const struct probe_field *fields = is_return ? &spec->result : spec->fields;
	struct hook model = {.owner = target->attachment,
			     .argument_count = is_return ? 1 : spec->field_count};
	struct operand operands[PROBE_MAX_FIELDS];
	struct argument arguments[PROBE_MAX_FIELDS];

	if (is_return)
		operands[0] = arch_result_operand(fields->type);
	else
		arch_argument_operands(fields, model.argument_count, operands);
	for (unsigned i = 0; i < model.argument_count; i++)
		arguments[i] = (struct argument){operands[i], fields[i].type};
	model.event = events_declare("probe", target->name, is_return ? "_return" : "_entry",
				     fields, model.argument_count);
	if (!model.event || hooks_add(point, side, &model, arguments))
		return probe_out_of_memory(problem);
	return 0;
}

static int check_return(struct visit *visit, uint64_t address, struct probe_problem *problem)
{
	if (!visit_code(visit))
		return probe_out_of_memory(problem);
	if (!arch_code_is_called(visit->code, address))
		return probe_fail(problem, -ENOTSUP,
				  "it is entered without a return address; probe it @entry only");
	if (reads_return_address(visit->binary, address))
		return probe_fail(problem, -ENOTSUP,
				  "it depends on its return address; probe it @entry only");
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
