/* Picking the cheapest functions that serve a route, and filling in what they read. */
#include "liblttng-ust/emit/route.h"

#define PIECE_SIZE ((int32_t)sizeof(ring_prefix))

_Static_assert(offsetof(struct thread, identity) >= PIECE_SIZE, "pieces start before the identity");
_Static_assert(sizeof(struct thread_identity) + RING_HEADROOM <= LTTNG_UST_STAGE_HEADROOM,
	       "the contexts and a header fit before the payload");

const struct lttng_ust_route route_to_nowhere = {
	.shortcut = {.run = commit_generally, .run_word = commit_word_nowhere}};

static void cut_into_pieces(struct shortcut *shortcut, const struct outlet *outlet)
{
	const int32_t identity_off = offsetof(struct thread, identity);
	int32_t size = 0;

	for (size_t i = outlet->span_count; i--; size += outlet->spans[i].size) {
		const struct identity_span span = outlet->spans[i];

		for (int32_t done = 0; done < span.size; done += PIECE_SIZE)
			shortcut->pieces[shortcut->piece_count++] =
				(struct piece){identity_off + span.end_off - done - PIECE_SIZE,
					       -size - done - PIECE_SIZE};
	}
	if (!shortcut->piece_count)
		shortcut->pieces[shortcut->piece_count++] = (struct piece){0, -PIECE_SIZE};
	shortcut->contexts_size = (size_t)size;
}

/* A word goes straight from its register to the ring, after the start of the identity. */
static word_function *choose_word_run(struct shortcut *shortcut, const struct outlet *outlet)
{
	word_function *run = commit_word_runs[shortcut->clock->kind][shortcut->fast.form];

	if (!run || !shortcut->fast.is_unlocked || shortcut->piece_count > 1 ||
	    outlet->spans[0].end_off != outlet->spans[0].size)
		return commit_word_staged;
	ring_fast_set_word(&shortcut->fast, shortcut->contexts_size, shortcut->word_size);
	return run;
}

static void add_filter(struct shortcut *shortcut, const struct filter *filter)
{
	struct gate *gate = &shortcut->gate;
	word_function *run_word = shortcut->run_word;

	shortcut->filter = filter;
	shortcut->is_self_contained &= filter->has_only_fixed_ranges;
	shortcut->run_accepted = shortcut->run;
	shortcut->run = commit_filtered;
	shortcut->run_word = commit_word_staged;
	if (!gate_init(gate, filter))
		return;
	shortcut->run_past_gate = gate->is_whole_filter ? shortcut->run_accepted : commit_filtered;
	shortcut->run = commit_gates[gate->off < 0][gate->range.mask > UINT32_MAX];
	shortcut->run_word_past_gate = gate->is_whole_filter ? run_word : commit_word_staged;
	shortcut->run_word = commit_word_gated;
}

/* Returns whether the fast path can serve the target. */
static bool prepare_target(struct target *target, const struct lttng_ust_route *route)
{
	struct shortcut *shortcut = &target->shortcut;
	const struct outlet *outlet = target->outlet;

	if (!outlet || target->is_lost)
		return false;
	*shortcut = (struct shortcut){.clock = target->clock,
				      .word_size = route->shortcut.word_size,
				      .is_self_contained = target->clock->kind != CLOCK_KIND_PLUGIN,
				      .writer = outlet->writer,
				      .id = target->id};
	target->has_short_header = ring_fast_init(&shortcut->fast, outlet->writer, target->id);
	if (!outlet->identity_only)
		return false;
	cut_into_pieces(shortcut, outlet);
	if (!target->has_short_header || target->flatten ||
	    target->filter_count > (route->has_hidden ? 0 : 1))
		return false;
	shortcut->run = commit_runs[target->clock->kind][shortcut->fast.is_unlocked];
	shortcut->run_word = choose_word_run(shortcut, outlet);
	if (target->filter_count)
		add_filter(shortcut, target->filters[0]);
	return true;
}

void route_prepare(struct lttng_ust_route *route)
{
	bool is_fast = !route->getcpu && !route->is_statedump;

	route->shortcut = (struct shortcut){
		.run = commit_generally,
		.run_word = commit_word_staged,
		.word_size = layout_fields_size(route->schema->fields, route->schema->field_count,
						false)};
	for (size_t i = 0; i < route->target_count; i++)
		is_fast &= prepare_target(&route->targets[i], route);
	if (is_fast && route->target_count == 1)
		route->shortcut = route->targets[0].shortcut;
	else if (is_fast)
		route->shortcut.run = commit_to_each;
}
