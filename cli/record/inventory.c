#include "cli/record/inventory.h"

#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "cli/base/message.h"
#include "common/base/pattern.h"

#define MAX_NAMES 200000
#define MAX_COMMAND_LENGTH 4096

/* Gives the sink the text, and only then lets packets hold its events. */
static bool save_metadata(struct inventory *inventory)
{
	const struct contexts *contexts = &inventory->options->contexts;
	size_t size;
	const char *text = lttng_ust_ctl_metadata_text(inventory->metadata, &size);

	if (!inventory->sink->ops->declare(inventory->sink, text, size))
		return false;
	for (; inventory->next_saved_id < inventory->next_id; inventory->next_saved_id++) {
		const struct lttng_ust_ctl_marker *marker =
			lttng_ust_ctl_marker_by_id(inventory->table, inventory->next_saved_id);

		atomic_store_explicit(
			&inventory->layouts->layouts[marker->id],
			must(steps_create(contexts->fields, contexts->count, marker->schema)),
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
					.next_id = LTTNG_UST_CTL_MARKER_ID_FIRST_COMPACT,
					.next_saved_id = LTTNG_UST_CTL_MARKER_ID_FIRST_COMPACT};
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

static int64_t declare(struct inventory *inventory, const struct lttng_ust_schema_event *schema)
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
	if (result == 1) {
		/* The table has checked the schema, so only memory can be lacking. */
		if (lttng_ust_ctl_metadata_add_event(inventory->metadata, marker->id,
						     marker->schema))
			must(NULL);
		inventory->next_id = marker->id + 1;
	}
	return marker->id;
}

void inventory_declare(struct inventory *inventory,
		       const struct lttng_ust_schema_event *const *events, size_t count,
		       int64_t *ids)
{
	pthread_mutex_lock(&inventory->lock);
	for (size_t i = 0; i < count; i++)
		ids[i] = declare(inventory, events[i]);
	save_metadata(inventory);
	for (size_t i = 0; i < count; i++) {
		if (ids[i] >= inventory->next_saved_id)
			ids[i] = -EIO;
	}
	pthread_mutex_unlock(&inventory->lock);
}
