#include "cli/record/catalog.h"

#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "cli/message.h"
#include "cli/record/rules.h"

#define MAX_NAMES 200000
#define MAX_COMMAND_LENGTH 4096

/* Writes the text that is not on disk yet, and only then lets packets hold its events. */
static bool save_metadata(struct catalog *catalog)
{
	const struct contexts *contexts = &catalog->options->contexts;
	struct trace_file *file = &catalog->trace->metadata;
	size_t size;
	const char *text = lttng_ust_ctl_metadata_text(catalog->metadata, &size);
	struct iovec rest = {(char *)text + file->size, size - file->size};

	if (rest.iov_len && !trace_append(catalog->trace, file, "metadata", &rest, 1))
		return false;
	for (; catalog->next_saved_id < catalog->next_id; catalog->next_saved_id++) {
		const struct lttng_ust_ctl_marker *marker =
			lttng_ust_ctl_marker_by_id(catalog->table, catalog->next_saved_id);

		atomic_store_explicit(
			&catalog->layouts->layouts[marker->id],
			layout_create(contexts->fields, contexts->count, marker->schema),
			memory_order_release);
	}
	return true;
}

static int start_metadata(struct catalog *catalog, const struct trace_clock *clock)
{
	const struct options *options = catalog->options;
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
	memcpy(info.uuid, catalog->trace->uuid, sizeof(info.uuid));
	clock_describe(clock, &info);
	result = lttng_ust_ctl_metadata_create(&info, &catalog->metadata);
	free(command);
	return result;
}

bool catalog_init(struct catalog *catalog, const struct options *options, struct trace *trace,
		  const struct trace_clock *clock)
{
	const struct words *patterns[] = {&options->events, &options->exclusions};
	int result;

	*catalog = (struct catalog){.lock = PTHREAD_MUTEX_INITIALIZER,
				    .options = options,
				    .trace = trace,
				    .layouts = must(calloc(1, sizeof(struct layout_table))),
				    .next_id = LTTNG_UST_CTL_MARKER_ID_FIRST_COMPACT,
				    .next_saved_id = LTTNG_UST_CTL_MARKER_ID_FIRST_COMPACT};
	for (size_t list = 0; list < COUNT(patterns); list++) {
		for (size_t i = 0; i < patterns[list]->count; i++)
			words_add(&catalog->unmatched, strdup(patterns[list]->items[i]));
	}
	result = lttng_ust_ctl_marker_table_create(&catalog->table)
			 ?: start_metadata(catalog, clock);
	if (result == -EINVAL)
		cli_message("CTF cannot carry the name '%s' or the UUID '%s' of the clock, or two "
			    "contexts would get one name",
			    clock->calls->name(), clock->uuid);
	else if (result)
		cli_message("cannot start the trace's metadata: %s", strerror(-result));
	return !result && save_metadata(catalog);
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(a, b);
}

static void learn_name(struct catalog *catalog, const char *name)
{
	struct words *unmatched = &catalog->unmatched;
	size_t kept = 0;

	if (!unmatched->count || tfind(name, &catalog->name_tree, compare_names))
		return;
	for (size_t i = 0; i < unmatched->count; i++) {
		if (pattern_matches(unmatched->items[i], name))
			free(unmatched->items[i]);
		else
			unmatched->items[kept++] = unmatched->items[i];
	}
	unmatched->count = kept;
	if (catalog->names.count < MAX_NAMES) {
		char *copy = must(strdup(name));

		words_add(&catalog->names, copy);
		must(tsearch(copy, &catalog->name_tree, compare_names));
	}
}

bool catalog_learn_names(struct catalog *catalog, const char *const *names, size_t count)
{
	bool wants_more;

	pthread_mutex_lock(&catalog->lock);
	for (size_t i = 0; i < count; i++)
		learn_name(catalog, names[i]);
	wants_more = catalog->unmatched.count;
	pthread_mutex_unlock(&catalog->lock);
	return wants_more;
}

static int64_t declare(struct catalog *catalog, const struct lttng_ust_schema_event *schema)
{
	const struct lttng_ust_ctl_marker *marker;
	const int result = lttng_ust_ctl_marker_declare(catalog->table, schema, &marker);

	if (result == -ENOSPC && !catalog->is_full)
		cli_message("event IDs end at 65,535, so '%s' and all further events are refused; "
			    "choose fewer with -e or -x",
			    schema->name);
	else if (result < 0 && result != -ENOSPC)
		cli_message("%s", lttng_ust_ctl_marker_table_error(catalog->table));
	catalog->is_full |= result == -ENOSPC;
	if (result < 0)
		return result;
	learn_name(catalog, marker->name);
	if (result == 1) {
		/* The table has checked the schema, so only memory can be lacking. */
		if (lttng_ust_ctl_metadata_add_event(catalog->metadata, marker->id, marker->schema))
			must(NULL);
		catalog->next_id = marker->id + 1;
	}
	return marker->id;
}

void catalog_declare(struct catalog *catalog, const struct lttng_ust_schema_event *const *events,
		     size_t count, int64_t *ids)
{
	pthread_mutex_lock(&catalog->lock);
	for (size_t i = 0; i < count; i++)
		ids[i] = declare(catalog, events[i]);
	save_metadata(catalog);
	for (size_t i = 0; i < count; i++) {
		if (ids[i] >= catalog->next_saved_id)
			ids[i] = -EIO;
	}
	pthread_mutex_unlock(&catalog->lock);
}
