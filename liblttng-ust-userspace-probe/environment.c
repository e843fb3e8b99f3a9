/* Attaches the probes that LTTNG_UST_PROBES asks for, when the library is loaded. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "liblttng-ust-userspace-probe/attach/engine.h"
#include "liblttng-ust-userspace-probe/attach/report.h"

struct wish {
	struct wish *next;
	struct probe_item item;
	struct attachment attachments[2];
};

static struct wish *wishes;

/* The process that says at its exit what it never found. A recorder does that better. */
static pid_t reporting_pid;

static void read_wishes(const char *list)
{
	struct wish **last = &wishes;
	struct probe_problem problem;

	while (*list) {
		struct wish *wish = calloc(1, sizeof(*wish));
		int result = wish ? probe_item_next(&wish->item, &list, &problem) : 0;

		if (result > 0) {
			*last = wish;
			last = &wish->next;
			continue;
		}
		free(wish);
		if (!result)
			return;
		report_problem("%s: %s", PROBE_LIST_VARIABLE, problem.text);
	}
}

static void attach_wishes(bool allow_trap)
{
	struct attachment *first = NULL, **last = &first;

	for (struct wish *wish = wishes; wish; wish = wish->next) {
		for (unsigned i = 0; i < wish->item.count; i++) {
			wish->attachments[i] = (struct attachment){.spec = &wish->item.readings[i],
								   .allow_trap = allow_trap,
								   .is_permanent = true};
			*last = &wish->attachments[i];
			last = &(*last)->next;
		}
	}
	if (first)
		engine_attach(first);
}

static void start(void)
{
	const char *list = secure_getenv(PROBE_LIST_VARIABLE);
	const char *traps = secure_getenv(PROBE_TRAPS_VARIABLE);
	int saved_errno = errno;
	bool was_muted = hit_mute(true);

	engine_init();
	if (!report_init() && list)
		reporting_pid = getpid();
	if (list)
		read_wishes(list);
	attach_wishes(traps && strcmp(traps, "1") == 0);
	errno = saved_errno;
	hit_mute(was_muted);
}

/*
 * A preloaded library's constructor runs after those of the program's libraries. The tracer, as
 * our dependency, starts before them, and calls this while it has no thread yet.
 */
EXPORT void lttng_ust_probes_start(void);

__attribute__((constructor)) void lttng_ust_probes_start(void)
{
	static bool has_started;

	if (!has_started) {
		has_started = true;
		start();
	}
}

/* The tracer brackets its own work with this, so that its calls are not taken for the program's. */
EXPORT bool lttng_ust_probes_mute(bool is_muted);

bool lttng_ust_probes_mute(bool is_muted)
{
	return hit_mute(is_muted);
}

/* Of two readings, the one whose binary exists, or else the SDT site, is the likelier. */
static void report_absence(const struct probe_item *item)
{
	struct probe_problem problem;

	for (unsigned i = 0; i < item->count; i++) {
		struct probe_near near = {0};

		engine_find_near(&item->readings[i], &near);
		probe_near_explain(&near, &item->readings[i], &problem);
		if (near.saw_binary || near.count)
			break;
	}
	report_problem("%s", problem.text);
}

__attribute__((destructor)) static void finish(void)
{
	bool was_muted = hit_mute(true);

	for (const struct wish *wish = wishes; wish && reporting_pid == getpid();
	     wish = wish->next) {
		if (!wish->attachments[0].has_matched && !wish->attachments[1].has_matched)
			report_absence(&wish->item);
	}
	hit_mute(was_muted);
}
