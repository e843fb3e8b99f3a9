#include "cli/trace/names.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

#include "cli/base/words.h"

void names_add_change(struct text *out, const struct name_change *change)
{
	text_printf(out, "name %" PRIu64 " %" PRIu64 " %" PRId64 " %" PRId64 " ", change->time,
		    change->thread.pid_ns, change->thread.pid, change->thread.tid);
	for (size_t i = 0; i < NAME_SIZE - 1 && change->name[i]; i++)
		text_add_bytes(out, change->name[i] == '\n' ? " " : &change->name[i], 1);
	text_add(out, "\n");
}

void names_add_foreign_event(struct text *out, struct foreign_event event)
{
	text_printf(out, "event %" PRIu64 " %" PRIu64 "\n", event.id, event.pid_ns);
}

static void parse_line(struct names *names, char *line)
{
	struct name_change change = {0};
	struct foreign_event event;
	char *rest = strchr(line, ' ');

	if (after_prefix(line, "event ") && names->event_count < NAMES_MAX_CHANGES) {
		event.id = strtoull(rest, &rest, 10);
		event.pid_ns = strtoull(rest, &rest, 10);
		APPEND(names->events, names->event_count, event);
	} else if (after_prefix(line, "name ") && names->count < NAMES_MAX_CHANGES) {
		change.time = strtoull(rest, &rest, 10);
		change.thread.pid_ns = strtoull(rest, &rest, 10);
		change.thread.pid = strtoll(rest, &rest, 10);
		change.thread.tid = strtoll(rest, &rest, 10);
		snprintf(change.name, sizeof(change.name), "%s", rest + (*rest == ' '));
		APPEND(names->changes, names->count, change);
	}
}

static int compare_changes(const void *left, const void *right)
{
	const struct name_change *a = left, *b = right;

	return memcmp(&a->thread, &b->thread, sizeof(a->thread))
		       ?: (a->time > b->time) - (a->time < b->time);
}

static int compare_events(const void *left, const void *right)
{
	const struct foreign_event *a = left, *b = right;

	return (a->id > b->id) - (a->id < b->id);
}

/* Closes the file. */
static void read_lines(struct names *names, FILE *file)
{
	const size_t known_count = names->count;
	size_t capacity = 0;
	char *line = NULL;

	for (ssize_t length;
	     (length = getline(&line, &capacity, file)) > 0 && line[length - 1] == '\n';) {
		line[length - 1] = '\0';
		parse_line(names, line);
		names->read_off += length;
	}
	if (names->count > known_count)
		qsort(names->changes, names->count, sizeof(*names->changes), compare_changes);
	if (names->event_count)
		qsort(names->events, names->event_count, sizeof(*names->events), compare_events);
	fclose(file);
	free(line);
}

void names_load(struct names *names, const char *folder)
{
	char *path = folder ? format("%s/" NAMES_FILE, folder) : NULL;
	struct stat status;
	FILE *file = path && !stat(path, &status) && S_ISREG(status.st_mode) &&
				     status.st_size > names->read_off
			     ? fopen(path, "re")
			     : NULL;

	if (file) {
		fseek(file, names->read_off, SEEK_SET);
		read_lines(names, file);
	}
	free(path);
}

void names_read_text(struct names *names, char *lines, size_t size)
{
	read_lines(names, must(fmemopen(lines, size, "r")));
}

static bool is_of(const struct names *names, size_t idx, const struct thread_id *thread)
{
	return idx < names->count && !memcmp(&names->changes[idx].thread, thread, sizeof(*thread));
}

const char *names_find(const struct names *names, struct thread_id thread, uint64_t time,
		       uint64_t *next_time)
{
	const struct name_change now = {.thread = thread, .time = time};
	size_t low = 0, high = names->count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (compare_changes(&names->changes[middle], &now) <= 0)
			low = middle + 1;
		else
			high = middle;
	}
	*next_time = is_of(names, low, &thread) ? names->changes[low].time : UINT64_MAX;
	if (low && is_of(names, low - 1, &thread))
		return names->changes[low - 1].name;
	return is_of(names, low, &thread) ? names->changes[low].name : NULL;
}

uint64_t names_pid_ns_of_event(const struct names *names, uint64_t id)
{
	const struct foreign_event *event =
		names->event_count ? bsearch(&(struct foreign_event){.id = id}, names->events,
					     names->event_count, sizeof(*event), compare_events)
				   : NULL;

	return event ? event->pid_ns : 0;
}

void names_fini(struct names *names)
{
	free(names->changes);
	free(names->events);
}
