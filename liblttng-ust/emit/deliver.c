/* The general path: any payload, to any number of channels and notifiers. */
#include <errno.h>
#include <sched.h>
#include <string.h>

#include "common/trigger/queue.h"
#include "liblttng-ust-common/rcu.h"
#include "liblttng-ust/context/thread.h"
#include "liblttng-ust/emit/calls.h"
#include "liblttng-ust/emit/reshape.h"
#include "liblttng-ust/emit/route.h"
#include "liblttng-ust/emit/stage.h"

struct delivery {
	const struct lttng_ust_route *route;
	const void *caller;
	unsigned char *start; /* the payload, with head room before it */
	struct payload payload;
	bool has_hidden;
};

static bool passes(const struct delivery *delivery, const struct target *target)
{
	/* The probe began before this target, which wants more fields, was published. */
	if (delivery->route->has_hidden && !delivery->has_hidden &&
	    (target->filter_count || target->capture_count))
		return false;
	for (size_t i = 0; i < target->filter_count; i++) {
		if (filter_accepts(target->filters[i], &delivery->payload))
			return true;
	}
	return !target->filter_count;
}

static bool admits(const struct delivery *delivery, const struct target *target,
		   struct lttng_ust_stage *stage)
{
	if (!passes(delivery, target))
		return false;
	if (target->filters_calls)
		stage->flags &= ~(uintptr_t)STAGE_CALL_DROPPED;
	return true;
}

/* The body has the contexts only if the thread's strip does not. */
static void write_body(const struct delivery *delivery, const struct target *target,
		       unsigned char *body, const unsigned char *end)
{
	const struct lttng_ust_route *route = delivery->route;
	const struct ring_writer *writer = target->outlet->writer;
	int cpu = -1;

	if (route->getcpu) {
		int saved_errno = errno;

		cpu = route->getcpu();
		errno = saved_errno;
	} else if (target->has_short_header &&
		   ring_try_write(&target->shortcut.fast, this_thread.rseq,
				  clock_now(target->clock), this_thread.strip, body,
				  (size_t)(end - body))) {
		return;
	}
	body = shortcut_add_contexts(&target->shortcut, body);
	ring_write(writer, this_thread.rseq, target->clock, target->id, body, (size_t)(end - body),
		   cpu);
}

static NOINLINE void write_copy(const struct delivery *delivery, const struct target *target,
				bool reshape)
{
	const void *caller = reader_of(&this_thread)->caller ?: delivery->caller;
	const struct payload *payload = &delivery->payload;
	const struct outlet *outlet = target->outlet;
	struct lttng_ust_stage copy;
	unsigned char *cursor = lttng_ust_stage_begin(&copy, 0);

	for (size_t i = 0; !outlet->identity_only && i < outlet->context_count; i++)
		cursor = context_write(outlet->contexts[i], caller, &copy, cursor);
	cursor = lttng_ust_stage_reserve(&copy, cursor, 0);
	if (reshape)
		cursor = payload_reshape(delivery->route->schema, payload, delivery->has_hidden,
					 target->flatten, &copy, cursor);
	else
		cursor = lttng_ust_stage_elements(&copy, cursor, payload->start,
						  (size_t)(payload->end - payload->start), 1);
	if (copy.flags & STAGE_FAILED)
		ring_count_lost(outlet->writer, stage_failure(&copy));
	else
		write_body(delivery, target, stage_start(&copy), cursor);
	stage_end(&copy);
}

static void record(const struct delivery *delivery, const struct target *target)
{
	bool reshape = target->flatten || delivery->has_hidden;

	if (target->is_lost)
		ring_count_lost(target->outlet->writer, target->loss);
	else if (reshape || !target->outlet->identity_only)
		write_copy(delivery, target, reshape);
	else
		write_body(delivery, target, delivery->start, delivery->payload.end);
}

static void notify(const struct delivery *delivery, const struct target *target)
{
	/* Not on the stack, which may be a signal handler's. */
	struct lttng_ust_spill *spill =
		target->capture_count ? spill_acquire(QUEUE_MAX_CAPTURE_BYTES) : NULL;
	size_t size = 0;

	if (spill)
		size = capture_encode(target->captures, target->capture_count, &delivery->payload,
				      spill->room, QUEUE_MAX_CAPTURE_BYTES);
	/* The size past the limit makes it an error that is counted. */
	else if (target->capture_count)
		size = SIZE_MAX;
	notifier_send(&target->notifier, spill ? spill->room : NULL, size);
	if (spill)
		spill_release(spill);
}

static void count_hit(const struct target *target)
{
	const int saved_errno = errno;
	const uint32_t cpu = (uint32_t)sched_getcpu();

	errno = saved_errno;
	counter_increment(&target->tally->parts[cpu % target->tally->part_count], target->id);
}

static void count_failure(const struct lttng_ust_stage *stage, const struct target *target)
{
	if (target->outlet)
		ring_count_lost(target->outlet->writer, stage_failure(stage));
	else if (!target->tally)
		notifier_send(&target->notifier, NULL, SIZE_MAX);
	else if (!target->filter_count)
		count_hit(target);
}

void deliver(struct lttng_ust_stage *stage, unsigned char *end, const struct lttng_ust_route *route,
	     const void *caller)
{
	const struct delivery delivery = {
		.route = route,
		.caller = caller,
		.start = stage_start(stage),
		.payload = {stage_start(stage), end},
		.has_hidden = route->has_hidden && (stage->flags & LTTNG_UST_STAGE_HAS_HIDDEN),
	};

	for (size_t i = 0; i < route->target_count; i++) {
		const struct target *target = &route->targets[i];

		if (route->is_statedump && this_thread.dumping &&
		    this_thread.dumping != target->session)
			continue;
		if (target->filters_calls && !target->filter_count &&
		    (stage->flags & STAGE_CALL_DROPPED))
			continue;
		if (stage->flags & STAGE_FAILED)
			count_failure(stage, target);
		else if (!admits(&delivery, target, stage))
			continue;
		else if (target->outlet)
			record(&delivery, target);
		else if (target->tally)
			count_hit(target);
		else
			notify(&delivery, target);
	}
	stage_end(stage);
}

pid_t lttng_ust_private_thread_id(void)
{
	thread_ensure();
	return this_thread.identity.vtid;
}
