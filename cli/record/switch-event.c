#include "cli/record/switch-event.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/base/message.h"
#include "cli/record/lineage.h"
#include "common/schema/bookkeeping.h"

/* Past this many, the threads that are still there are looked up again. */
#define MAX_THREADS 65536

static const struct lttng_ust_schema_field preempted = {.name = SCHED_PREEMPTED_FIELD, .size = 1};
static const struct lttng_ust_schema_event on_cpu = {.name = SCHED_ON_CPU,
						     .loglevel = LTTNG_UST_DEFAULT_LOGLEVEL};
static const struct lttng_ust_schema_event off_cpu = {.name = SCHED_OFF_CPU,
						      .fields = &preempted,
						      .field_count = 1,
						      .loglevel = LTTNG_UST_DEFAULT_LOGLEVEL};

/* `pid_ns` is 0 for the recorder's own. */
static bool declare(struct inventory *inventory, uint32_t pid_ns, int64_t ids[2])
{
	const struct lttng_ust_schema_event *const events[] = {&on_cpu, &off_cpu};

	inventory_declare(inventory, events, ARRAY_SIZE(events), pid_ns, ids);
	return ids[0] >= 0 && ids[1] >= 0;
}

bool switch_encoder_init(struct switch_encoder *encoder, struct inventory *inventory)
{
	*encoder = (struct switch_encoder){.inventory = inventory,
					   .native.pid_ns = lineage_pid_namespace(getpid()),
					   .threads.record_size = sizeof(struct switch_identity)};
	if (declare(inventory, 0, encoder->native.event_ids))
		return true;
	cli_message("--sched: cannot declare its events");
	return false;
}

/* Each of the two lines has an ID for every namespace from ours down to the thread's. */
static bool read_inner_ids(const struct context_switch *change, struct switch_identity *identity)
{
	char *path = format("/proc/%d/task/%d/status", change->pid, change->tid), line[512];
	FILE *file = fopen(path, "re");
	int found_count = 0;

	while (file && fgets(line, sizeof(line), file)) {
		int32_t *id = after_prefix(line, "NStgid:\t")  ? &identity->vpid
			      : after_prefix(line, "NSpid:\t") ? &identity->vtid
							       : NULL;

		if (id && strchr(line, '\t') != strrchr(line, '\t')) {
			*id = (int32_t)strtol(strrchr(line, '\t'), NULL, 10);
			found_count++;
		}
	}
	if (file)
		fclose(file);
	free(path);
	return found_count == 2;
}

/* A foreign thread that has ended by now keeps the recorder's IDs, and readers know it no more. */
static struct switch_identity identify(struct switch_encoder *encoder,
				       const struct context_switch *change)
{
	const int32_t key[] = {change->pid, change->tid};
	struct switch_identity identity = encoder->native, inner, *known;

	identity.vpid = change->pid;
	identity.vtid = change->tid;
	if (!encoder->expects_foreigners)
		return identity;
	known = map_find(&encoder->threads, key, sizeof(key));
	if (known)
		return *known;
	if (read_inner_ids(change, &inner) && (inner.pid_ns = lineage_pid_namespace(change->pid)) &&
	    declare(encoder->inventory, inner.pid_ns, inner.event_ids))
		identity = inner;
	if (encoder->threads.count == MAX_THREADS) {
		map_fini(&encoder->threads);
		encoder->threads = (struct map){.record_size = sizeof(identity)};
	}
	known = map_add(&encoder->threads, key, sizeof(key));
	return *known = identity;
}

/* The kernel tells nothing of the other contexts, which are zeros. */
static void add_context(struct text *out, const struct lttng_ust_schema_field *field,
			const struct switch_identity *identity)
{
	uint64_t value[CONTEXT_PROCNAME_SIZE / sizeof(uint64_t)] = {0};

	if (!strcmp(field->name, context_fields[CONTEXT_VPID].name))
		value[0] = identity->vpid;
	else if (!strcmp(field->name, context_fields[CONTEXT_VTID].name))
		value[0] = identity->vtid;
	else if (!strcmp(field->name, context_fields[CONTEXT_PID_NS].name))
		value[0] = identity->pid_ns;
	if (field->kind == LTTNG_UST_KIND_DYNAMIC)
		text_add_bytes(out, value, 1);
	else
		text_add_bytes(out, value, (size_t)field->size * (field->count ?: 1));
}

uint32_t switch_encode(struct switch_encoder *encoder, const struct context_switch *change,
		       uint64_t gap_ns, struct text *out)
{
	const struct contexts *contexts = &encoder->inventory->options->contexts;
	const struct switch_identity identity = identify(encoder, change);
	const uint32_t id = identity.event_ids[change->kind != SWITCH_ON];
	unsigned char room[CTF_LONGEST_HEADER], *end = room + sizeof(room);
	const unsigned char *header = ctf_prepend_recorder(end, id, change->time_ns, gap_ns);

	text_add_bytes(out, header, end - header);
	for (size_t i = 0; i < contexts->count; i++)
		add_context(out, &contexts->fields[i], &identity);
	if (change->kind != SWITCH_ON)
		text_add_bytes(out, &(uint8_t){change->kind == SWITCH_PREEMPTED}, 1);
	return id;
}

void switch_encoder_fini(struct switch_encoder *encoder)
{
	map_fini(&encoder->threads);
}
