#include "liblttng-ust/events/marker/plan.h"

#include <stdlib.h>
#include <string.h>

#include <lttng/ust-stage.h>

#include "common/base/table.h"
#include "common/marker/uri.h"

/* Lists that only grow, so they need no lock. A race at worst plans one format twice. */
static struct lttng_ust_marker_plan *buckets[1024];

static bool is_plain(const struct marker_format *format)
{
	size_t room = LTTNG_UST_STAGE_BYTES;

	for (uint32_t i = 0; i < format->field_count; i++) {
		uint8_t source = format->steps[i].source;

		if (source == MARKER_STRING) {
			room = LTTNG_UST_STAGE_SLACK;
			continue;
		}
		/* Every scalar is stored as eight bytes, whatever it then takes. */
		if (source > MARKER_DOUBLE || room < sizeof(uint64_t))
			return false;
		room -= format->fields[i].size;
	}
	return !format->numbered_count;
}

/* The x86-64 ABI saves six general registers of 8 bytes, then eight vector registers of 16. */
static uint8_t plan_registers(const struct marker_format *format, struct marker_register *registers)
{
	unsigned int integer_off = 2 * 8, double_off = 6 * 8;

	for (uint32_t i = 0; i < format->field_count; i++) {
		const struct marker_step *step = &format->steps[i];
		bool is_double = step->source == MARKER_DOUBLE,
		     is_string = step->source == MARKER_STRING;

		if (is_double ? double_off == 6 * 8 + 8 * 16 : integer_off == 6 * 8)
			return 0;
		if (is_string && (step->limit >= 0 || step->limit == MARKER_STAR))
			return 0;
		registers[i].saved_off = is_double ? double_off : integer_off;
		registers[i].size = is_string ? 0 : format->fields[i].size;
		double_off += is_double ? 16 : 0;
		integer_off += is_double ? 0 : 8;
	}
	return format->field_count;
}

static struct lttng_ust_marker_plan *plan_create(const char *text, const char **reason)
{
	struct lttng_ust_marker_plan *plan = malloc(sizeof(*plan));

	*reason = "out of memory";
	if (!plan || marker_format_init(&plan->format, text, reason)) {
		free(plan);
		return NULL;
	}
	plan->plain = is_plain(&plan->format);
	plan->register_count = plan->plain ? plan_registers(&plan->format, plan->registers) : 0;
	plan->uri = marker_uri_encode(text);
	if (!plan->uri) {
		marker_format_fini(&plan->format);
		free(plan);
		return NULL;
	}
	return plan;
}

const struct lttng_ust_marker_plan *marker_plan_get(const char *text, const char **reason)
{
	uint64_t hash = table_hash_text(0, text);
	struct lttng_ust_marker_plan **bucket = &buckets[hash % ARRAY_SIZE(buckets)];
	struct lttng_ust_marker_plan *plan;

	for (plan = __atomic_load_n(bucket, __ATOMIC_ACQUIRE); plan; plan = plan->next) {
		if (!strcmp(plan->format.text, text))
			return plan;
	}
	plan = plan_create(text, reason);
	if (!plan)
		return NULL;
	plan->next = __atomic_load_n(bucket, __ATOMIC_RELAXED);
	while (!__atomic_compare_exchange_n(bucket, &plan->next, plan, true, __ATOMIC_RELEASE,
					    __ATOMIC_RELAXED))
		;
	return plan;
}
