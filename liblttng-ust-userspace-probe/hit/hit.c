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

struct nesting {
	uintptr_t frame;
	unsigned depth;
};

struct job {
	const struct hook *hook;
	const struct point *point;
	const struct arch_registers *registers; /* NULL only counts the event as lost */
	struct lttng_ust_stage *stage;          /* with its flags set */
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

/* False if a pointer on the way is null or bad. */
static bool follow(const struct probe_path *path, bool is_signed, uint64_t *value)
{
	const unsigned unused = 64 - path->bit_count;

	for (unsigned i = 0; i < path->hop_count; i++) {
		const unsigned size = i + 1 < path->hop_count ? sizeof(uint64_t) : path->size;

		if (!*value)
			return false;
		*value += path->offsets[i];
		if (size && !peek_integer(*value, size, value))
			return false;
	}
	*value = *value >> path->bit_off << unused;
	*value = is_signed ? (uint64_t)((int64_t)*value >> unused) : *value >> unused;
	return true;
}

/* Gives 0 for what cannot be read. */
static bool fetch(const struct argument *argument, const struct arch_registers *registers,
		  uint64_t *value)
{
	const struct operand *operand = &argument->operand;

	*value = evaluate(operand, registers);
	if (operand->is_thread_local)
		*value += (uintptr_t)__builtin_thread_pointer();
	if (operand->kind == OPERAND_MEMORY)
		return peek_integer(*value, operand->type.size, value);
	return !argument->path.bit_count ||
	       follow(&argument->path, operand->type.class == PROBE_SIGNED, value);
}

static size_t text_limit(const struct argument *length, uint64_t value)
{
	value = widen(widen(value, length->operand.type), length->recorded);
	return (int64_t)value < 0 ? 0 : value;
}

static void record(const struct job *job)
{
	const struct hook *hook = job->hook;
	unsigned char *cursor = lttng_ust_stage_begin(job->stage, job->stage->flags);
	size_t limit = SIZE_MAX;

	for (unsigned i = 0; job->registers && i < hook->argument_count; i++) {
		const struct argument *argument = &hook->arguments[i];
		uint64_t value;
		const bool is_read = fetch(argument, job->registers, &value);

		if (argument->is_length) {
			limit = text_limit(argument, value);
		} else if (argument->recorded.class == PROBE_STRING) {
			cursor = is_read ? peek_string(job->stage, cursor, value, limit)
					 : lttng_ust_stage_string(job->stage, cursor,
								  PEEK_UNREADABLE);
			limit = SIZE_MAX;
		} else {
			cursor = put(lttng_ust_stage_reserve(job->stage, cursor, sizeof(value)),
				     value, argument);
		}
	}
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
			     const struct arch_registers *registers, struct lttng_ust_stage *stage,
			     uintptr_t flags)
{
	struct job job = {hook, point, registers, stage};

	stage->flags = flags;
	arch_call_sheltered(run_sheltered, &job);
}

static ALWAYS_INLINE enum stage_try try_plain(const struct hook *hook, const struct point *point,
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
	arch_complete_registers(registers);
	for (const struct hook *hook = next_due(link); hook; hook = next_due(&hook->next)) {
		if (!hook->is_plain || !try_plain(hook, point, registers, stage))
			shelter(hook, point, registers, stage, 0);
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

/* For a hook that is a pair. */
static ALWAYS_INLINE enum stage_try try_pair(const struct hook *hook,
					     const struct arch_registers *registers)
{
	const struct lttng_ust_event *event = hook->event;

	if (unlikely(!__atomic_load_n(&event->state, __ATOMIC_ACQUIRE)))
		return STAGE_TRY_FAILED;
	return lttng_ust_private_try_pair(event, registers->general[hook->first],
					  registers->general[hook->last]);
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

static ALWAYS_INLINE bool has_state(const struct hook *hook, enum call_state state)
{
	return __atomic_load_n(&hook->event->state, __ATOMIC_RELAXED) & state;
}

/* Serves an entry's hooks. True when a filter on its arguments has kept the call. */
static bool fire_filtered(const struct point *point, const struct arch_registers *registers,
			  struct lttng_ust_stage *stage)
{
	bool is_kept = false;

	arch_complete_registers(registers);
	for (const struct hook *hook = next_due(&point->hooks[HOOK_ON_ARRIVAL]); hook;
	     hook = next_due(&hook->next)) {
		enum stage_try result = hook->is_pair    ? try_pair(hook, registers)
					: hook->is_plain ? try_plain(hook, point, registers, stage)
							 : STAGE_TRY_FAILED;

		if (result == STAGE_TRY_FAILED) {
			shelter(hook, point, registers, stage, STAGE_CALL_DROPPED);
			is_kept |= !(stage->flags & STAGE_CALL_DROPPED);
		}
		is_kept |= result == STAGE_TRY_RECORDED && has_state(hook, CALL_IS_FILTERED);
	}
	return is_kept;
}

/* The next return hook, from `link` on, that wants a call whose entry a filter has dropped. */
static const struct hook *next_unfiltered(struct hook *const *link)
{
	const struct hook *hook = next_due(link);

	while (hook && has_state(hook, CALL_IS_ONLY_FILTERED))
		hook = next_due(&hook->next);
	return hook;
}

/* Serves the hooks of a return that is unusual: of a dropped call, or lost, as `flags` say. */
static NOINLINE void fire_return(const struct point *point, const struct arch_registers *registers,
				 struct lttng_ust_stage *stage, uintptr_t flags)
{
	for (const struct hook *hook = next_due(&point->hooks[HOOK_ON_RETURN]); hook;
	     hook = next_due(&hook->next))
		shelter(hook, point, registers, stage, flags);
}

static NOINLINE size_t find_slot(uintptr_t key, uintptr_t address, struct lttng_ust_stage *stage)
{
	enum ring_loss loss;
	size_t slot = returns_find_slow(key, address, &loss);

	if (!slot) {
		stage->flags = key & RETURN_DROPPED ? STAGE_CALL_DROPPED : 0;
		stage_fail(stage, loss);
		fire_return(returns_point(key), NULL, stage, stage->flags);
	}
	return slot;
}

static ALWAYS_INLINE bool divert(uintptr_t key, uintptr_t *return_address,
				 struct lttng_ust_stage *stage)
{
	size_t slot = returns_find(key, *return_address);

	if (unlikely(!slot))
		slot = find_slot(key, *return_address, stage);
	if (likely(slot))
		*return_address = arch_return_stub(slot);
	return slot != 0;
}

static NOINLINE bool enter_filtered(const struct point *point,
				    const struct arch_registers *registers,
				    struct lttng_ust_stage *stage)
{
	struct hook *const *on_return = &point->hooks[HOOK_ON_RETURN];
	bool is_dropped = !fire_filtered(point, registers, stage), is_filtered = false;

	if (is_dropped && !next_unfiltered(on_return))
		return false;
	for (const struct hook *hook = next_due(on_return); hook; hook = next_due(&hook->next))
		is_filtered |= has_state(hook, CALL_IS_FILTERED);
	return divert((uintptr_t)point | (is_dropped && is_filtered ? RETURN_DROPPED : 0),
		      arch_return_address(registers), stage);
}

static NOINLINE bool enter_any(const struct point *point, struct arch_registers *registers)
{
	uintptr_t *return_address = arch_return_address(registers);
	struct lttng_ust_stage stage;
	const struct hook *on_return;

	registers->general[ARCH_FRAME] = returns_frame(return_address, *return_address);
	on_return = next_due(&point->hooks[HOOK_ON_RETURN]);
	if (on_return && unlikely(has_state(on_return, CALL_IS_FILTERED) ||
				  __atomic_load_n(&on_return->next, __ATOMIC_RELAXED)))
		return enter_filtered(point, registers, &stage);
	fire(point, HOOK_ON_ARRIVAL, registers, &stage);
	return on_return && divert((uintptr_t)point, return_address, &stage);
}

static NOINLINE uintptr_t return_any(const struct return_slot *slot,
				     struct arch_registers *registers)
{
	struct lttng_ust_stage stage;

	registers->general[ARCH_FRAME] = returns_frame(arch_return_address(registers), slot->next);
	if (unlikely(slot->key & RETURN_DROPPED))
		fire_return(returns_point(slot->key), registers, &stage, STAGE_CALL_DROPPED);
	else
		fire((const struct point *)slot->key, HOOK_ON_RETURN, registers, &stage);
	return slot->next;
}

/*
 * What follows serves the commonest hits with few registers and no stage, and leaves the others to
 * the two functions above.
 */
static ALWAYS_INLINE const struct hook *only_hook(const struct point *point, enum hook_side side)
{
	/* ORDER(hook), acquire half. */
	return __atomic_load_n(&point->only[side], __ATOMIC_ACQUIRE);
}

/* Enabled, and with no filter on its call. */
static ALWAYS_INLINE bool is_simply_enabled(const struct lttng_ust_event *event)
{
	return likely(__atomic_load_n(&event->state, __ATOMIC_ACQUIRE) == LTTNG_UST_EVENT_ENABLED);
}

/* The frame of any other call is just the place of its return address. */
static ALWAYS_INLINE bool is_tail_call(uintptr_t return_address)
{
	return unlikely(arch_return_index(return_address) < RETURN_COUNT);
}

bool hit_entry(const struct point *point, struct arch_registers *registers)
{
	const struct hook *on_arrival = only_hook(point, HOOK_ON_ARRIVAL);
	const struct hook *on_return = only_hook(point, HOOK_ON_RETURN);
	uintptr_t *return_address = arch_return_address(registers);
	size_t slot;

	if (is_ours(registers))
		return false;
	if (unlikely(!on_arrival) || is_tail_call(*return_address))
		return enter_any(point, registers);
	registers->general[ARCH_FRAME] = (uintptr_t)return_address;
	if (unlikely(!on_return))
		return !try_pair(on_arrival, registers) && enter_any(point, registers);
	slot = returns_find((uintptr_t)point, *return_address);
	if (unlikely(!slot || !is_simply_enabled(on_return->event) ||
		     !try_pair(on_arrival, registers)))
		return enter_any(point, registers);
	*arch_return_address(registers) = arch_return_stub(slot);
	return true;
}

uintptr_t hit_return(const struct return_slot *slot, struct arch_registers *registers)
{
	const struct hook *hook;

	if (unlikely(slot->key & RETURN_DROPPED) || is_tail_call(slot->next))
		return return_any(slot, registers);
	hook = only_hook((const struct point *)slot->key, HOOK_ON_RETURN);
	registers->general[ARCH_FRAME] = (uintptr_t)arch_return_address(registers);
	return likely(hook && try_pair(hook, registers)) ? slot->next : return_any(slot, registers);
}

void hit_sdt(const struct point *point, const struct arch_registers *registers)
{
	const struct hook *hook = only_hook(point, HOOK_ON_ARRIVAL);
	struct lttng_ust_stage stage;

	if (!is_ours(registers) && !(hook && try_pair(hook, registers)))
		fire(point, HOOK_ON_ARRIVAL, registers, &stage);
}
