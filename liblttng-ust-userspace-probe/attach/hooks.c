/* Puts hooks on points, and takes them off. */
#include "liblttng-ust-userspace-probe/attach/hooks.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct arch_code *visit_code(struct visit *visit)
{
	if (!visit->code)
		visit->code = arch_code_create(visit->binary);
	return visit->code;
}

static struct patch *apply_spare(struct object *object, const struct patch_request *request)
{
	struct probe_problem unused;

	for (struct patch **link = &object->spares, *patch; (patch = *link); link = &patch->next) {
		if (patch_find_point(patch, request->bias + request->address, request->kind) &&
		    (request->is_quiet || !patch->needs_quiet) &&
		    (request->allow_trap || !patch->is_trap) &&
		    !patch_apply(patch, request->is_quiet, &unused)) {
			*link = patch->next;
			return patch;
		}
	}
	return NULL;
}

static int apply_new(struct visit *visit, struct patch_request *request, struct patch **patch,
		     struct probe_problem *problem)
{
	int error;

	request->code = visit_code(visit);
	if (!request->code)
		return probe_out_of_memory(problem);
	error = arch_patch_create(request, patch, problem);
	if (error)
		return error;
	error = patch_apply(*patch, request->is_quiet, problem);
	if (error) {
		(*patch)->next = visit->object->spares;
		visit->object->spares = *patch;
	}
	return error;
}

int hooks_open_point(struct visit *visit, uint64_t address, enum probe_kind kind, bool allow_trap,
		     struct point **point, struct probe_problem *problem)
{
	struct object *object = visit->object;
	struct patch_request request = {
		NULL,       object->bias,        address, kind, visit->is_quiet,
		allow_trap, !visit->is_first_try};
	struct patch *patch;
	int error;

	*point = patch_find_applied(object->bias + address, kind);
	if (*point)
		return 0;
	patch = apply_spare(object, &request);
	error = patch ? 0 : apply_new(visit, &request, &patch, problem);
	if (error)
		return error;
	patch->next = object->patches;
	object->patches = patch;
	*point = patch_find_point(patch, object->bias + address, kind);
	return 0;
}

static bool is_same(const struct hook *hook, const struct hook *model,
		    const struct argument *arguments)
{
	if (hook->event != model->event || hook->action != model->action ||
	    hook->argument_count != model->argument_count)
		return false;
	for (unsigned i = 0; i < model->argument_count; i++) {
		if (memcmp(&hook->arguments[i].operand, &arguments[i].operand,
			   sizeof(struct operand)) != 0 ||
		    memcmp(&hook->arguments[i].path, &arguments[i].path,
			   sizeof(struct probe_path)) != 0)
			return false;
	}
	return true;
}

static bool is_direct(const struct argument *argument)
{
	const struct operand *operand = &argument->operand;

	return operand->kind == OPERAND_VALUE && operand->base != ARCH_NO_REGISTER &&
	       operand->index == ARCH_NO_REGISTER && !operand->offset && !operand->shift &&
	       argument->recorded.size <= operand->type.size;
}

static struct hook *create(const struct hook *model, const struct argument *arguments)
{
	struct hook *hook = malloc(sizeof(*hook) + model->argument_count * sizeof(*arguments));

	if (!hook)
		return NULL;
	*hook = *model;
	hook->is_plain = !model->action;
	hook->is_direct = true;
	for (unsigned i = 0; i < model->argument_count; i++) {
		hook->arguments[i] = arguments[i];
		hook->is_plain &= arguments[i].operand.kind != OPERAND_MEMORY &&
				  arguments[i].recorded.class != PROBE_STRING &&
				  !arguments[i].path.bit_count;
		hook->is_direct &= is_direct(&arguments[i]);
	}
	hook->is_direct &= hook->is_plain;
	if (hook->is_direct && model->argument_count) {
		const struct argument *last = &arguments[model->argument_count - 1];

		hook->is_pair =
			model->argument_count == 1 ||
			(model->argument_count == 2 && last->recorded.size == sizeof(uint64_t));
		hook->first = arguments[0].operand.base;
		hook->last = last->operand.base;
	}
	return hook;
}

/* Lets hits take their short path, or stops them. */
static void find_only_hook(struct point *point, enum hook_side side)
{
	static const struct lttng_ust_event never;
	static const struct hook unusual = {.event = &never};
	const struct hook *only = NULL;

	for (const struct hook *hook = point->hooks[side]; hook; hook = hook->next) {
		if (hook->is_active)
			only = hook->is_pair && !only ? hook : &unusual;
	}
	/* ORDER(hook), release half. */
	__atomic_store_n(&point->only[side], only, __ATOMIC_RELEASE);
}

/* Two patterns that match one function record it once, unless either can be detached alone. */
static bool makes_redundant(const struct hook *hook, const struct attachment *owner)
{
	return hook->owner == owner || (owner && hook->owner->is_permanent && owner->is_permanent);
}

int hooks_add(struct point *point, enum hook_side side, const struct hook *model,
	      const struct argument *arguments)
{
	struct hook **link = &point->hooks[side], *hook = NULL;

	for (; *link; link = &(*link)->next) {
		if (!is_same(*link, model, arguments))
			continue;
		if (!(*link)->is_active)
			hook = *link;
		else if (makes_redundant(*link, model->owner))
			return 0;
	}
	if (!hook) {
		hook = create(model, arguments);
		if (!hook)
			return -ENOMEM;
		/* ORDER(hook), release half: no thread may see a hook half filled. */
		__atomic_store_n(link, hook, __ATOMIC_RELEASE);
	}
	hook->owner = model->owner;
	point->patch->users++;
	__atomic_store_n(&hook->is_active, true, __ATOMIC_RELAXED);
	find_only_hook(point, side);
	if (hook->semaphore)
		__atomic_add_fetch(hook->semaphore, 1, __ATOMIC_RELAXED);
	return 0;
}

int hooks_add_action(struct point *point, enum hook_side side,
		     void (*action)(const struct point *point))
{
	return hooks_add(point, side, &(struct hook){.event = &hit_always, .action = action}, NULL);
}

static void remove_from(struct point *point, enum hook_side side, bool own_too)
{
	for (struct hook *hook = point->hooks[side]; hook; hook = hook->next) {
		if (!hook->is_active || !(hook->owner ? hook->owner->is_leaving : own_too))
			continue;
		if (hook->semaphore)
			__atomic_sub_fetch(hook->semaphore, 1, __ATOMIC_RELAXED);
		__atomic_store_n(&hook->is_active, false, __ATOMIC_RELAXED);
		hook->owner = NULL;
		point->patch->users--;
	}
	find_only_hook(point, side);
}

/* Returns whether any went. */
static bool remove_unused(struct object *object, bool is_quiet)
{
	const struct patch *const spares = object->spares;

	for (struct patch **link = &object->patches, *patch; (patch = *link);) {
		if (patch->users || !patch_remove(patch, is_quiet)) {
			link = &patch->next;
			continue;
		}
		*link = patch->next;
		patch->next = object->spares;
		object->spares = patch;
	}
	return object->spares != spares;
}

void hooks_remove(struct object *object, bool own_too, bool is_quiet)
{
	for (struct patch *patch = object->patches; patch; patch = patch->next) {
		for (unsigned i = 0; i < patch->point_count; i++) {
			remove_from(&patch->points[i], HOOK_ON_ARRIVAL, own_too);
			remove_from(&patch->points[i], HOOK_ON_RETURN, own_too);
		}
	}
	/* One that goes may free a neighbour whose bytes it shared. */
	while (remove_unused(object, is_quiet))
		continue;
}
