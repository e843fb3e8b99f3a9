#include "liblttng-ust/session/route.h"

#include <string.h>

#include "common/base/log.h"
#include "common/schema/bookkeeping.h"
#include "liblttng-ust-tracepoint/sites.h"
#include "liblttng-ust/emit/calls.h"

struct builder {
	struct lttng_ust_registration *registration;
	uint32_t idx;
	const struct lttng_ust_schema_event *schema;
	struct lttng_ust_route *route; /* NULL until it has a target */
};

static void target_fini(struct target *target)
{
	for (size_t i = 0; i < target->filter_count; i++)
		filter_destroy(target->filters[i]);
	free(target->filters);
	for (size_t i = 0; i < target->capture_count; i++) {
		if (target->captures[i])
			capture_destroy(target->captures[i]);
	}
	free(target->captures);
}

static void route_destroy(struct rcu_garbage *garbage)
{
	struct lttng_ust_route *route = CONTAINER_OF(garbage, struct lttng_ust_route, garbage);

	for (size_t i = 0; i < route->target_count; i++)
		target_fini(&route->targets[i]);
	free(route->targets);
	free(route);
}

static void report_no_memory(const struct event_type *type)
{
	lttng_ust_log_error("cannot record %s: out of memory", type->schema->name);
}

/* Takes what the target owns. */
static void add_target(struct builder *builder, const struct event_type *type,
		       struct target *target)
{
	struct lttng_ust_route *route = builder->route;
	struct target *larger;

	if (!route)
		route = builder->route = calloc(1, sizeof(*route));
	larger = route ? reallocarray(route->targets, route->target_count + 1, sizeof(*larger))
		       : NULL;
	if (!larger) {
		report_no_memory(type);
		target_fini(target);
		return;
	}
	larger[route->target_count++] = *target;
	route->targets = larger;
	route->schema = type->schema;
	route->has_hidden = type->has_hidden;
}

/* A filter that does not link accepts nothing, so it is left out. */
static void link_filters(struct target *target, const struct rule *rule,
			 const struct event_type *type)
{
	size_t most = target->filter_count + rule->filters.count;
	struct filter **larger = reallocarray(target->filters, most, sizeof(*larger));

	if (!larger) {
		report_no_memory(type);
		return;
	}
	target->filters = larger;
	for (size_t i = 0; i < rule->filters.count; i++) {
		int error = filter_link(rule->filters.codes[i], type->schema,
					&larger[target->filter_count]);

		if (error == -ENOMEM)
			report_no_memory(type);
		else if (error)
			lttng_ust_log_debug("a filter does not apply to %s", type->schema->name);
		else
			target->filter_count++;
	}
}

static void link_captures(struct target *target, const struct rule *rule,
			  const struct event_type *type)
{
	target->captures = calloc(rule->captures.count, sizeof(*target->captures));
	if (!target->captures)
		return;
	target->capture_count = rule->captures.count;
	for (size_t i = 0; i < target->capture_count; i++) {
		if (capture_link(rule->captures.codes[i], type->schema, &target->captures[i]))
			target->captures[i] = NULL;
	}
}

static bool is_probed_call(const struct lttng_ust_schema_event *schema)
{
	return schema->field_count &&
	       !strcmp(schema->fields[schema->field_count - 1].name, PROBE_FRAME_FIELD);
}

static bool is_return(const struct lttng_ust_schema_event *schema)
{
	return !strcmp(strrchr(schema->name, '_') ?: "", "_return");
}

/* Whether any occurrence can pass the channel's rules. */
static bool apply_rules(struct target *target, const struct channel *channel,
			const struct event_type *type)
{
	const struct rule *rule;

	for (rule = channel->rules; rule; rule = rule->next) {
		if (!rule->filters.count && rule_selects(rule, type->schema))
			return true;
	}
	for (rule = channel->rules; rule; rule = rule->next) {
		if (!rule_selects(rule, type->schema))
			continue;
		link_filters(target, rule, type);
		if (rule->match.has_command_syntax && is_probed_call(type->schema))
			target->filters_calls = is_return(type->schema) == !target->filter_count;
	}
	return target->filter_count || target->filters_calls;
}

static enum ring_loss cause_of_no_id(const struct event_id *id)
{
	if (id->state == EVENT_ID_ANSWERED || id->value == -EINVAL)
		return RING_LOSS_UNDECLARED;
	if (id->value == -EMFILE || id->value == -ENFILE)
		return RING_LOSS_NO_DESCRIPTOR;
	if (id->value == -ENOMEM)
		return RING_LOSS_NO_MEMORY;
	return id->value == -EAGAIN || id->value == -EPIPE ? RING_LOSS_UNANSWERED
							   : RING_LOSS_UNREACHABLE;
}

static void add_channel(struct builder *builder, const struct channel *channel)
{
	const struct event_type *type = builder->registration->entries[builder->idx].type;
	struct target target = {.outlet = &channel->outlet, .session = channel->session};
	const struct event_id *id = type ? ids_find(&channel->ids, type) : NULL;

	/* Until the daemon has answered, the event is not enabled yet. */
	if (!channel->enabled || !id || id->state == EVENT_ID_ASKED)
		return;
	if (!apply_rules(&target, channel, type)) {
		target_fini(&target);
		return;
	}
	target.id = (uint32_t)id->value;
	target.flatten = channel->session->owner->ops->flatten && type->has_columns;
	target.clock = lttng_ust_private_clock_of(ring_writer_clock(channel->outlet.writer));
	target.is_lost = id->value < 0 || !target.clock;
	target.loss = id->value < 0 ? cause_of_no_id(id) : RING_LOSS_CLOCK;
	add_target(builder, type, &target);
}

static void add_notifier(struct builder *builder, const struct rule *rule)
{
	struct target target = {.notifier = rule->notifier};
	const struct event_type *type;

	if (!rule_selects(rule, builder->schema))
		return;
	type = entry_type(builder->registration, builder->idx);
	if (!type)
		return;
	if (rule->filters.count)
		link_filters(&target, rule, type);
	if (rule->captures.count)
		link_captures(&target, rule, type);
	if ((rule->filters.count && !target.filter_count) ||
	    target.capture_count != rule->captures.count)
		target_fini(&target);
	else
		add_target(builder, type, &target);
}

static struct target *find_cell(const struct builder *builder, const struct target *cell)
{
	for (size_t i = 0; builder->route && i < builder->route->target_count; i++) {
		struct target *target = &builder->route->targets[i];

		if (target->tally == cell->tally && target->id == cell->id)
			return target;
	}
	return NULL;
}

static void add_count(struct builder *builder, const struct rule *rule)
{
	const int64_t cell = map_cell(rule, builder->schema->name);
	const struct event_type *type =
		cell < 0 ? NULL : entry_type(builder->registration, builder->idx);
	struct target target = {
		.tally = &rule->map->tally, .session = rule->map->session, .id = (uint32_t)cell};
	struct target *same = rule->map->coalesces ? find_cell(builder, &target) : NULL;

	if (!type || (same && !same->filter_count))
		return;
	if (same && !rule->filters.count) {
		target_fini(same);
		*same = target;
		return;
	}
	if (rule->filters.count)
		link_filters(same ?: &target, rule, type);
	if (same || (rule->filters.count && !target.filter_count))
		target_fini(&target);
	else
		add_target(builder, type, &target);
}

static void add_map(struct builder *builder, const struct map *map)
{
	for (const struct rule *rule = map->rules; rule; rule = rule->next) {
		if (rule_selects(rule, builder->schema))
			add_count(builder, rule);
	}
}

static void add_owner(struct builder *builder, const struct owner *owner)
{
	for (const struct session *session = owner->sessions; session; session = session->next) {
		for (const struct channel *channel = session->channels; channel && session->active;
		     channel = channel->next)
			add_channel(builder, channel);
		for (const struct map *map = session->maps; map && session->active; map = map->next)
			add_map(builder, map);
	}
	for (const struct rule *rule = owner->notifiers; rule; rule = rule->next)
		add_notifier(builder, rule);
}

static int call_state_for(const struct lttng_ust_route *route)
{
	size_t count = 0;

	for (size_t i = 0; i < route->target_count; i++)
		count += route->targets[i].filters_calls;
	if (!count)
		return 0;
	return CALL_IS_FILTERED | (count == route->target_count ? CALL_IS_ONLY_FILTERED : 0);
}

static int state_for(const struct lttng_ust_route *route)
{
	if (!route)
		return 0;
	for (size_t i = 0; route->has_hidden && i < route->target_count; i++) {
		if (route->targets[i].filter_count || route->targets[i].capture_count)
			return LTTNG_UST_EVENT_ENABLED | LTTNG_UST_EVENT_WANTS_HIDDEN;
	}
	return LTTNG_UST_EVENT_ENABLED | call_state_for(route);
}

static void set_attached(struct lttng_ust_registration *registration, uint32_t idx, bool attached)
{
	const struct registry_adapter *adapter = registration->adapter;
	struct lttng_ust_event *event = registration->events[idx];
	struct entry *entry = &registration->entries[idx];
	struct lttng_ust_tracepoint_probe probe = {event->probe, event};

	if (!event->probe || entry->is_attached == attached)
		return;
	if (adapter)
		probe.data = adapter->probe_data(event);
	if (!attached) {
		lttng_ust_sites_detach(event->schema.name, probe);
	} else if (lttng_ust_sites_attach(event->schema.name,
					  event->signature ? event->signature : "", probe,
					  adapter ? (struct home){0} : registration->home)) {
		report_no_memory(entry->type);
		return;
	}
	entry->is_attached = attached;
}

static void publish(struct lttng_ust_registration *registration, uint32_t idx,
		    struct lttng_ust_route *route)
{
	struct lttng_ust_event *event = registration->events[idx];
	struct lttng_ust_route *old = (struct lttng_ust_route *)event->route;
	int state = state_for(route);

	if (old == &route_to_nowhere)
		old = NULL;
	if (!old && !route)
		return;
	/* ORDER(route), release half. */
	__atomic_store_n(&event->route, route ? route : &route_to_nowhere, __ATOMIC_RELEASE);
	if (state != event->state) {
		__atomic_store_n(&event->state, state, __ATOMIC_RELEASE);
		if (registration->adapter)
			registration->adapter->state_changed(event);
	}
	set_attached(registration, idx, route);
	if (old)
		lttng_ust_rcu_retire(&old->garbage, route_destroy);
}

static void route_update(struct lttng_ust_registration *registration, uint32_t idx)
{
	struct builder builder = {registration, idx, &registration->events[idx]->schema, NULL};
	struct lttng_ust_route *route;

	for (const struct owner *owner = owners; owner; owner = owner->next) {
		if (!owner->predecessor)
			add_owner(&builder, owner);
	}
	route = builder.route;
	if (route && !route->target_count) {
		free(route);
		route = NULL;
	}
	if (route) {
		route->getcpu = lttng_ust_getcpu_function();
		route->is_statedump = event_is_statedump(builder.schema->name);
		route_prepare(route);
	}
	publish(registration, idx, route);
}

void routes_update(uint64_t since_serial)
{
	for (struct lttng_ust_registration *r = registry_since(since_serial); r; r = r->newer) {
		for (uint32_t i = 0; i < r->count; i++)
			route_update(r, i);
	}
}

void route_remove(struct lttng_ust_registration *registration, uint32_t idx)
{
	publish(registration, idx, NULL);
}
