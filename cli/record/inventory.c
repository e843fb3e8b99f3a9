#include "cli/record/inventory.h"

#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "cli/base/message.h"
#include "cli/trace/names.h"
#include "common/base/pattern.h"

#define FIRST_ID LTTNG_UST_CTL_MARKER_ID_FIRST_COMPACT
/* The IDs from here on are kept for new events, and namespaces share those that they have. */
#define TWIN_ID_LIMIT (CTF_ID_LIMIT / 2)
#define MAX_NAMES 200000
#define MAX_COMMAND_LENGTH 4096

static void save_namespaces(const struct inventory *inventory)
{
	struct text lines = {0};

	for (uint32_t id = inventory->next_saved_id; id < inventory->next_id; id++) {
		const uint32_t pid_ns = inventory->declarations[id - FIRST_ID].pid_ns;

		if (pid_ns)
			names_add_foreign_event(&lines, (struct foreign_event){id, pid_ns});
	}
	if (lines.length)
		inventory->sink->ops->annotate(inventory->sink, lines.bytes, lines.length);
	text_fini(&lines);
}

/* Gives the sink the text, and only then lets packets hold its events. */
static bool save_metadata(struct inventory *inventory)
{
	const struct contexts *contexts = &inventory->options->contexts;
	size_t size;
	const char *text = lttng_ust_ctl_metadata_text(inventory->metadata, &size);

	save_namespaces(inventory);
	if (!inventory->sink->ops->declare(inventory->sink, text, size))
		return false;
	for (; inventory->next_saved_id < inventory->next_id; inventory->next_saved_id++) {
		const uint32_t id = inventory->next_saved_id;

		atomic_store_explicit(
			&inventory->layouts->layouts[id],
			must(steps_create(contexts->fields, contexts->count,
					  inventory->declarations[id - FIRST_ID].schema)),
			memory_order_release);
	}
	return true;
}

static int start_metadata(struct inventory *inventory, const struct trace_clock *clock)
{
	const struct options *options = inventory->options;
	struct lttng_ust_ctl_metadata_info info = {.struct_size = sizeof(info),
						   .contexts = options->contexts.fields,
						   .context_count = options->contexts.count};
	struct words arguments = {options->command, 0};
	struct utsname machine;
	char *command;
	int result;

	while (arguments.items[arguments.count])
		arguments.count++;
	command = words_join(&arguments, " ");
	command[strnlen(command, MAX_COMMAND_LENGTH)] = '\0';
	info.command = command;
	info.hostname = uname(&machine) ? NULL : machine.nodename;
	memcpy(info.uuid, inventory->sink->uuid, sizeof(info.uuid));
	clock_describe(clock, &info);
	result = lttng_ust_ctl_metadata_create(&info, &inventory->metadata);
	free(command);
	return result;
}

bool inventory_init(struct inventory *inventory, const struct options *options, struct sink *sink,
		    const struct trace_clock *clock)
{
	const struct words *patterns[] = {&options->events, &options->exclusions};
	int result;

	*inventory = (struct inventory){.lock = PTHREAD_MUTEX_INITIALIZER,
					.options = options,
					.sink = sink,
					.layouts = must(calloc(1, sizeof(struct layout_table))),
					.next_id = FIRST_ID,
					.next_saved_id = FIRST_ID,
					.twins.record_size = sizeof(uint32_t)};
	for (size_t list = 0; list < ARRAY_SIZE(patterns); list++) {
		for (size_t i = 0; i < patterns[list]->count; i++)
			words_add(&inventory->unmatched, strdup(patterns[list]->items[i]));
	}
	result = lttng_ust_ctl_marker_table_create(&inventory->table)
			 ?: start_metadata(inventory, clock);
	if (result == -EINVAL)
		cli_message("CTF cannot carry the name '%s' or the UUID '%s' of the clock, or two "
			    "contexts would get one name",
			    clock->calls->name(), clock->uuid);
	else if (result)
		cli_message("cannot start the trace's metadata: %s", strerror(-result));
	return !result && save_metadata(inventory);
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(a, b);
}

static void learn_name(struct inventory *inventory, const char *name)
{
	struct words *unmatched = &inventory->unmatched;
	size_t kept = 0;

	if (!unmatched->count || tfind(name, &inventory->name_tree, compare_names))
		return;
	for (size_t i = 0; i < unmatched->count; i++) {
		if (pattern_matches_event(unmatched->items[i], name))
			free(unmatched->items[i]);
		else
			unmatched->items[kept++] = unmatched->items[i];
	}
	unmatched->count = kept;
	if (inventory->names.count < MAX_NAMES) {
		char *copy = must(strdup(name));

		words_add(&inventory->names, copy);
		must(tsearch(copy, &inventory->name_tree, compare_names));
	}
}

bool inventory_learn_names(struct inventory *inventory, const char *const *names, size_t count)
{
	bool wants_more;

	pthread_mutex_lock(&inventory->lock);
	for (size_t i = 0; i < count; i++)
		learn_name(inventory, names[i]);
	wants_more = inventory->unmatched.count;
	pthread_mutex_unlock(&inventory->lock);
	return wants_more;
}

/* The table has checked the schema, so only memory can be lacking. */
static uint32_t take_next_id(struct inventory *inventory, struct declaration declaration)
{
	if (lttng_ust_ctl_metadata_add_event(inventory->metadata, inventory->next_id,
					     declaration.schema))
		must(NULL);
	APPEND(inventory->declarations, inventory->declaration_count, declaration);
	return inventory->next_id++;
}

static uint32_t twin_of(struct inventory *inventory, const struct lttng_ust_ctl_marker *marker,
			uint32_t pid_ns)
{
	const uint32_t key[] = {marker->id, pid_ns};
	uint32_t *id = map_find(&inventory->twins, key, sizeof(key));

	if (id)
		return *id;
	if (inventory->next_id >= TWIN_ID_LIMIT) {
		cli_message_once("there are too many PID namespaces to keep their processes apart; "
				 "record with -c vpid,vtid,pid_ns");
		return marker->id;
	}
	if (lttng_ust_ctl_marker_set_id(inventory->table, marker->name, inventory->next_id))
		must(NULL);
	id = map_add(&inventory->twins, key, sizeof(key));
	return *id = take_next_id(inventory, (struct declaration){marker->schema, pid_ns});
}

static int64_t declare(struct inventory *inventory, const struct lttng_ust_schema_event *schema,
		       uint32_t pid_ns)
{
	const struct lttng_ust_ctl_marker *marker;
	const int result = lttng_ust_ctl_marker_declare(inventory->table, schema, &marker);

	if (result == -ENOSPC && !inventory->is_full)
		cli_message("event IDs end at 65,535, so '%s' and all further events are refused; "
			    "choose fewer with -e or -x",
			    schema->name);
	else if (result < 0 && result != -ENOSPC)
		cli_message("%s", lttng_ust_ctl_marker_table_error(inventory->table));
	inventory->is_full |= result == -ENOSPC;
	if (result < 0)
		return result;
	learn_name(inventory, marker->name);
	if (result == 1)
		return take_next_id(inventory, (struct declaration){marker->schema, pid_ns});
	return inventory->declarations[marker->id - FIRST_ID].pid_ns == pid_ns
		       ? marker->id
		       : twin_of(inventory, marker, pid_ns);
}

void inventory_declare(struct inventory *inventory,
		       const struct lttng_ust_schema_event *const *events, size_t count,
		       uint32_t pid_ns, int64_t *ids)
{
	const struct contexts *contexts = &inventory->options->contexts;

	if (contexts_have(contexts, "pid_ns") || !contexts->count)
		pid_ns = 0;
	pthread_mutex_lock(&inventory->lock);
	for (size_t i = 0; i < count; i++)
		ids[i] = declare(inventory, events[i], pid_ns);
	save_metadata(inventory);
	for (size_t i = 0; i < count; i++) {
		if (ids[i] >= inventory->next_saved_id)
			ids[i] = -EIO;
	}
	pthread_mutex_unlock(&inventory->lock);
}
