/*
 * Records the events of a point.
 *
 * A gate saves only part of the processor's state. So outside run_sheltered(), this file must not
 * call into libc, not even for memcpy().
 */
#include "liblttng-ust-userspace-probe/hit/hit.h"

#include <errno.h>
#include <lttng/ust-stage.h>

#include "liblttng-ust-userspace-probe/hit/peek.h"
#include "liblttng-ust/emit/failure.h"

#define MAX_NESTING 8

_Static_assert(PROBE_MAX_FIELDS * sizeof(uint64_t) <= LTTNG_UST_STAGE_BYTES, "scalars must fit");

struct nesting {
	uintptr_t frame;
	unsigned depth;
};

struct job {
	const struct hook *hook;
	const struct point *point;
	const struct arch_registers *registers; /* NULL only counts the event as lost */
	struct lttng_ust_stage *stage;
};

const struct lttng_ust_event hit_always = {.state = LTTNG_UST_EVENT_ENABLED};

static __thread struct nesting nesting;

static ALWAYS_INLINE uint64_t evaluate(const struct operand *operand,
				       const struct arch_registers *registers)
{
	uint64_t value = operand->offset;

	if (unlikely(operand->kind == OPERAND_VECTOR))
		return registers->vector[operand->base][0];
	if (likely(operand->base != ARCH_NO_REGISTER))
		value += registers->general[operand->base];
	if (unlikely(operand->index != ARCH_NO_REGISTER))
		value += registers->general[operand->index] * operand->scale;
	return value >> operand->shift;
}

static ALWAYS_INLINE uint64_t widen(uint64_t value, struct probe_type type)
{
	unsigned unused = 64 - 8 * type.size;

	value <<= unused;
	return type.class == PROBE_SIGNED ? (uint64_t)((int64_t)value >> unused) : value >> unused;
}

/* The stage has slack for a whole word, whose low bytes come first. */
static ALWAYS_INLINE unsigned char *put(unsigned char *cursor, uint64_t value,
					const struct argument *argument)
{
	value = widen(value, argument->operand.type);
	__builtin_memcpy(cursor, &value, sizeof(value));
	return cursor + argument->recorded.size;
}

static unsigned char *put_any(struct lttng_ust_stage *stage, unsigned char *cursor,
			      const struct argument *argument,
			      const struct arch_registers *registers)
{
	const struct operand *operand = &argument->operand;
	uint64_t value = evaluate(operand, registers);

	if (operand->is_thread_local)
		value += (uintptr_t)__builtin_thread_pointer();
	if (operand->kind == OPERAND_MEMORY)
		value = peek_integer(value, operand->type.size);
	if (argument->recorded.class == PROBE_STRING)
		return peek_string(stage, cursor, value);
	return put(lttng_ust_stage_reserve(stage, cursor, sizeof(value)), value, argument);
}

static void record(const struct job *job)
{
	const struct hook *hook = job->hook;
	unsigned char *cursor = lttng_ust_stage_begin(job->stage, 0);

	if (!job->registers)
		stage_fail(job->stage, RING_LOSS_NO_RETURN_SLOT);
	for (unsigned i = 0; job->registers && i < hook->argument_count; i++)
		cursor = put_any(job->stage, cursor, &hook->arguments[i], job->registers);
	lttng_ust_stage_commit(job->stage, cursor, hook->event, (const void *)job->point->address);
}

/* As our own work, so that nothing that this calls can nest further. */
static void give_up(const struct job *job)
{
	OWN_WORK;

	if (!job->hook->action)
		event_count_lost(job->hook->event, RING_LOSS_NESTED, job->stage);
}

/*
 * The depth stops a recursion that escapes arch_is_sheltered(). It goes by the stack, because a
 * signal handler may leave by longjmp, and nothing then restores it.
 */
static void run_sheltered(void *argument)
{
	const struct job *job = argument;
	struct nesting outer = nesting;
	int saved_errno;

	if ((uintptr_t)job >= outer.frame)
		outer = (struct nesting){0};
	nesting = (struct nesting){(uintptr_t)job, outer.depth + 1};
	saved_errno = errno;
	if (outer.depth == MAX_NESTING)
		give_up(job);
	else if (!job->hook->action)
		record(job);
	else if (job->registers)
		job->hook->action(job->point);
	errno = saved_errno;
	nesting = outer;
}

static NOINLINE void shelter(const struct hook *hook, const struct point *point,
			     const struct arch_registers *registers, struct lttng_ust_stage *stage)
{
	struct job job = {hook, point, registers, stage};

	arch_call_sheltered(run_sheltered, &job);
}

static ALWAYS_INLINE bool try_plain(const struct hook *hook, const struct point *point,
				    const struct arch_registers *registers,
				    struct lttng_ust_stage *stage)
{
	unsigned char *cursor = lttng_ust_stage_begin(stage, 0);

	for (unsigned i = 0; i < hook->argument_count; i++) {
		const struct argument *argument = &hook->arguments[i];

		cursor = put(cursor, evaluate(&argument->operand, registers), argument);
	}
	return lttng_ust_stage_try_commit(stage, cursor, hook->event, (const void *)point->address);
}

static ALWAYS_INLINE bool is_due(const struct hook *hook)
{
	return __atomic_load_n(&hook->is_active, __ATOMIC_RELAXED) &&
	       lttng_ust_event_enabled(hook->event);
}

/* The next hook, from `link` on, that has something to do. */
static ALWAYS_INLINE const struct hook *next_due(struct hook *const *link)
{
	const struct hook *hook;

	/* ORDER(hook), acquire half. */
	while ((hook = __atomic_load_n(link, __ATOMIC_ACQUIRE)) && unlikely(!is_due(hook)))
		link = &hook->next;
	return hook;
}

/* Serves the hooks from `link` on. */
static NOINLINE void fire_any(const struct point *point, struct hook *const *link,
			      const struct arch_registers *registers, struct lttng_ust_stage *stage)
{
	if (registers)
		arch_complete_registers(registers);
	for (const struct hook *hook = next_due(link); hook; hook = next_due(&hook->next)) {
		if (!registers || !hook->is_plain || !try_plain(hook, point, registers, stage))
			shelter(hook, point, registers, stage);
	}
}

static ALWAYS_INLINE bool try_direct(const struct hook *hook, const struct point *point,
				     const struct arch_registers *registers,
				     struct lttng_ust_stage *stage)
{
	unsigned char *cursor = lttng_ust_stage_begin(stage, 0);
	const struct argument *argument = hook->arguments;

	for (unsigned left = hook->argument_count; left; left--, argument++) {
		__builtin_memcpy(cursor, &registers->general[argument->operand.base],
				 sizeof(uint64_t));
		cursor += argument->recorded.size;
	}
	return lttng_ust_stage_try_commit(stage, cursor, hook->event, (const void *)point->address);
}

/* The usual point has one hook, whose arguments need no work. */
static ALWAYS_INLINE void fire(const struct point *point, enum hook_side side,
			       const struct arch_registers *registers,
			       struct lttng_ust_stage *stage)
{
	struct hook *const *link = &point->hooks[side];
	const struct hook *hook = __atomic_load_n(link, __ATOMIC_ACQUIRE);

	if (!hook)
		return;
	if (likely(hook->is_direct && is_due(hook) && try_direct(hook, point, registers, stage)))
		link = &hook->next;
	if (unlikely(__atomic_load_n(link, __ATOMIC_RELAXED)))
		fire_any(point, link, registers, stage);
}

static ALWAYS_INLINE bool is_ours(const struct arch_registers *registers)
{
	return unlikely(lttng_ust_private_is_own_work || arch_is_sheltered(registers));
}

bool hit_entry(const struct point *point, const struct arch_registers *registers)
{
	uintptr_t *return_address = arch_return_address(registers);
	struct lttng_ust_stage stage;
	size_t slot;

	if (is_ours(registers))
		return false;
	fire(point, HOOK_ON_ARRIVAL, registers, &stage);
	if (!next_due(&point->hooks[HOOK_ON_RETURN]))
		return false;
	slot = returns_find(point, *return_address);
	if (likely(slot))
		*return_address = arch_return_stub(slot);
	else
		fire_any(point, &point->hooks[HOOK_ON_RETURN], NULL, &stage);
	return slot != 0;
}

void hit_sdt(const struct point *point, const struct arch_registers *registers)
{
	struct lttng_ust_stage stage;

	if (!is_ours(registers))
		fire(point, HOOK_ON_ARRIVAL, registers, &stage);
}

uintptr_t hit_return(const struct return_slot *slot, const struct arch_registers *registers)
{
	struct lttng_ust_stage stage;

	fire(slot->point, HOOK_ON_RETURN, registers, &stage);
	return slot->next;
}
