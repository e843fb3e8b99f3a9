/* Picking the cheapest functions that serve a route, and filling in what they read. */
#include "liblttng-ust/emit/route.h"

_Static_assert(RING_MAX_PREFIX_SIZE + RING_HEADROOM <= LTTNG_UST_STAGE_HEADROOM,
	       "the contexts and a header fit before the payload");

const struct lttng_ust_route route_to_nowhere = {
	.shortcut = {.run = commit_generally, .run_word = commit_word_nowhere}};

static void choose_runs(struct shortcut *shortcut)
{
	const struct runs *of_clock = commit_runs[shortcut->clock->kind];
	const struct runs *runs = &of_clock[shortcut->fast.manner];

	if (!runs->run)
		runs = &of_clock[RING_MANNER_UNLOCKED];
	shortcut->run = runs->run;
	shortcut->run_word = runs->run_word;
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
	struct ring_shape shape = {.word_size = route->shortcut.word_size};

	if (!outlet || target->is_lost)
		return false;
	*shortcut = (struct shortcut){.clock = target->clock,
				      .word_size = route->shortcut.word_size,
				      .is_self_contained = target->clock->kind != CLOCK_KIND_PLUGIN,
				      .writer = outlet->writer,
				      .id = target->id};
	if (outlet->identity_only) {
		shape.prefix_off = outlet->strip_part.off;
		shape.prefix_size = outlet->strip_part.size;
	}
	target->has_short_header =
		ring_fast_init(&shortcut->fast, outlet->writer, target->id, shape);
	if (!outlet->identity_only || !target->has_short_header || target->flatten ||
	    target->filter_count > (route->has_hidden ? 0 : 1))
		return false;
	choose_runs(shortcut);
	if (target->filter_count)
		add_filter(shortcut, target->filters[0]);
	else if (target->clock->kind == CLOCK_KIND_TSC)
		shortcut->counter_manner = shortcut->fast.manner;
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
