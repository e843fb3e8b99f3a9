#include "cli/analysis/waits.h"

#include <sys/param.h>

#include "cli/analysis/gaps.h"
#include "cli/analysis/lane.h"

const char *const state_names[STATE_COUNT] = {"running", "asleep", "preempted"};

/*
 * Counts the present wait up to now. The program and the kernel stamp with clocks that may differ
 * by a microsecond, so a span's event does not prove that the wait is over.
 */
static void settle(struct pairing *pairing, struct waits *waits, const struct thread *thread,
		   int64_t now_ns)
{
	if (now_ns <= waits->since_ns)
		return;
	if (waits->state != STATE_RUNNING) {
		waits->waited.ns[waits->state] += elapsed_ns(waits->since_ns, now_ns);
		if (waits->is_selected && pairing->handlers.waited)
			pairing->handlers.waited(pairing, thread, waits, now_ns);
	}
	waits->since_ns = now_ns;
}

void waits_update(struct pairing *pairing)
{
	const struct catalog *catalog = pairing->setup.catalog;

	for (size_t i = pairing->kinds.type_count; i < catalog->count; i++) {
		if (catalog->types[i]->switching) {
			gaps_of(&pairing->gaps, catalog->types[i]->channel)->has_switches = true;
			pairing->has_switches = true;
		}
	}
}

void waits_take_switch(struct pairing *pairing, const struct record *record, bool is_selected)
{
	struct waits *waits = &lane_of(pairing, record->thread)->waits;

	settle(pairing, waits, record->thread, record->time_ns);
	waits->state = STATE_RUNNING;
	waits->since_ns = record->time_ns;
	waits->is_selected = is_selected;
	waits->gaps = waits->gaps ?: gaps_of(&pairing->gaps, record->type->channel);
	/* The switch that ends this wait may be among those that are missing. */
	if (record->type->switching == SWITCHES_OFF && !gaps_hold(waits->gaps, record->time_ns))
		waits->state = value_integer(value_member(record->payload, 0)) ? STATE_PREEMPTED
									       : STATE_ASLEEP;
}

void waits_take_loss(struct pairing *pairing, const struct gaps *gaps)
{
	for (size_t i = 0; gaps->has_switches && i < pairing->lane_count; i++) {
		if (pairing->lanes[i] && pairing->lanes[i]->waits.gaps == gaps)
			pairing->lanes[i]->waits.state = STATE_RUNNING;
	}
}

void waits_meet(struct pairing *pairing, struct span *span, const struct record *record,
		bool is_end)
{
	struct waits *waits = &lane_of(pairing, record->thread)->waits;

	settle(pairing, waits, record->thread, record->time_ns);
	*(is_end ? &span->waited_at_end : &span->waited_at_begin) = waits->waited;
	/* A thread in another PID namespace may have ended before the recorder learnt its IDs. */
	span->is_followed =
		waits->gaps || (span->gaps->has_switches && !record->thread->process->pid_ns);
}

static struct split with_running(struct split split, int64_t total_ns)
{
	split.ns[STATE_RUNNING] =
		MAX(total_ns - split.ns[STATE_ASLEEP] - split.ns[STATE_PREEMPTED], 0);
	return split;
}

static bool has_split(const struct span *span)
{
	return span->is_followed && !span->changes_thread && span->duration_ns;
}

void waits_close(struct span *span)
{
	span->split = span->counted_split = (struct split){0};
	if (!has_split(span))
		return;
	for (int state = STATE_ASLEEP; state < STATE_COUNT; state++)
		span->split.ns[state] =
			span->waited_at_end.ns[state] - span->waited_at_begin.ns[state];
	span->split = with_running(span->split, span->duration_ns);
	span->counted_split = span->is_selected ? span_split_once(span, span->counted_ns,
								  &span->kind->split_covers)
						: span->split;
}

/* The time that a thread has spent in one state is a clock, on which spans overlap as on any. */
static int64_t claim_once(const struct span *span, enum state state, struct covers *covers)
{
	const struct cds_list_head *open = &span->lane->open;
	const int64_t end_ns = span->waited_at_end.ns[state];
	struct claim claim = {span->thread->idx, span->waited_at_begin.ns[state], end_ns, INT64_MIN,
			      end_ns};

	if (open->next != open) {
		claim.newest_ns =
			cds_list_entry(open->prev, struct span, in_lane)->waited_at_begin.ns[state];
		claim.oldest_ns =
			cds_list_entry(open->next, struct span, in_lane)->waited_at_begin.ns[state];
	}
	return covers_claim(covers, &claim);
}

struct split span_split_once(const struct span *span, int64_t counted_ns,
			     struct split_covers *covers)
{
	struct split split = {0};

	if (!has_split(span))
		return split;
	for (enum state state = STATE_ASLEEP; state < STATE_COUNT; state++) {
		if (span->split.ns[state])
			split.ns[state] = claim_once(span, state, &covers->of[state]);
	}
	return with_running(split, counted_ns);
}

void split_covers_fini(struct split_covers *covers)
{
	for (int state = 0; state < STATE_COUNT; state++)
		covers_fini(&covers->of[state]);
}
