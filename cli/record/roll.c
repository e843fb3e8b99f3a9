#include "cli/record/roll.h"

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "cli/base/allocate.h"
#include "cli/base/figure.h"
#include "cli/base/message.h"
#include "cli/trace/names.h"
#include "common/base/sealed.h"
#include "common/wire/roster.h"

struct roll {
	pthread_mutex_t lock;
	struct sink *sink;
	const struct trace_clock *clock;
	int fd;
	const struct roster *roster; /* or NULL */
	uint64_t settled_serial;     /* all up to it were taken, or are past hope */
	uint64_t taken_serials[ROSTER_LENGTH];
	size_t count;
};

struct roll *roll_create(struct sink *sink, const struct trace_clock *clock)
{
	struct roll *roll = must(calloc(1, sizeof(*roll)));
	const struct roster *roster = MAP_FAILED;

	pthread_mutex_init(&roll->lock, NULL);
	roll->sink = sink;
	roll->clock = clock;
	roll->fd = sealed_file_create("lttng-ust-roster");
	if (roll->fd >= 0 && !sealed_file_resize(roll->fd, sizeof(*roster)))
		roster = mmap(NULL, sizeof(*roster), PROT_READ, MAP_SHARED, roll->fd, 0);
	roll->roster = roster == MAP_FAILED ? NULL : roster;
	return roll;
}

int roll_fd(const struct roll *roll)
{
	return roll->roster ? roll->fd : -ENOMEM;
}

static void add_line(struct roll *roll, const union roster_entry *entry, struct text *lines)
{
	struct tick_cursor cursor = {.map = roll->clock->ticks};
	struct name_change change = {.thread = {entry->pid_ns, entry->pid, entry->tid}};

	if (roll->count++ == NAMES_MAX_CHANGES)
		cli_message("threads have been named %s times, so later names are not recorded; "
			    "-c vpid,vtid,procname records a name with each event",
			    grouped(NAMES_MAX_CHANGES).text);
	if (roll->count > NAMES_MAX_CHANGES)
		return;
	change.time = cursor.map ? tick_cursor_ns(&cursor, entry->time) : entry->time;
	memcpy(change.name, entry->name, sizeof(change.name));
	names_add_change(lines, &change);
}

/* An entry that is still being filled is looked at again, until its place is needed. */
static void take_news(struct roll *roll, struct text *lines)
{
	const uint64_t last = __atomic_load_n(&roll->roster->last_serial, __ATOMIC_RELAXED);
	uint64_t serial = last - MIN(last - roll->settled_serial, MIN(last, ROSTER_LENGTH));

	for (roll->settled_serial = serial; serial++ != last;) {
		const size_t idx = (serial - 1) % ROSTER_LENGTH;
		union roster_entry entry;

		if (roll->taken_serials[idx] != serial) {
			if (!roster_read(roll->roster, idx, &entry) || entry.serial != serial)
				continue;
			roll->taken_serials[idx] = serial;
			add_line(roll, &entry, lines);
		}
		roll->settled_serial += roll->settled_serial + 1 == serial;
	}
}

void roll_call(struct roll *roll)
{
	struct text lines = {0};

	if (!roll->roster)
		return;
	pthread_mutex_lock(&roll->lock);
	take_news(roll, &lines);
	if (lines.length)
		roll->sink->ops->annotate(roll->sink, lines.bytes, lines.length);
	pthread_mutex_unlock(&roll->lock);
	text_fini(&lines);
}
