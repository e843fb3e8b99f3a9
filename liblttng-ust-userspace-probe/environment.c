/* Attaches the probes that a recorder and LTTNG_UST_PROBES ask for, when the library is loaded. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "liblttng-ust-userspace-probe/attach/ask.h"
#include "liblttng-ust-userspace-probe/attach/engine.h"
#include "liblttng-ust-userspace-probe/attach/loader.h"
#include "liblttng-ust-userspace-probe/attach/report.h"
#include "liblttng-ust/control/recorder.h"

#define PROBE_LIST_VARIABLE "LTTNG_UST_PROBES"

struct wish {
	struct wish *next;
	struct probe_item item;
	struct attachment attachments[2];
};

static struct wish *wishes;

/* The process that says at its exit what it never found. */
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
	struct recorder *recorder = lttng_ust_private_recorder_of_probes();
	struct attachment *first = recorder ? ask_for_attachments(recorder) : NULL, **last = &first;

	while (*last)
		last = &(*last)->next;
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
	const char *traps = secure_getenv("LTTNG_UST_PROBE_TRAPS");
	int saved_errno = errno;
	bool was_muted = own_work_set(true);

	loader_wrap_lookups();
	if (!report_init() && list)
		reporting_pid = getpid();
	if (list)
		read_wishes(list);
	attach_wishes(traps && strcmp(traps, "1") == 0);
	errno = saved_errno;
	own_work_set(was_muted);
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

/* A program may bracket work with this, so that probes ignore its calls. */
EXPORT bool lttng_ust_probes_mute(bool is_muted);

bool lttng_ust_probes_mute(bool is_muted)
{
	return own_work_set(is_muted);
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
	bool was_muted = own_work_set(true);

	for (const struct wish *wish = wishes; wish && reporting_pid == getpid();
	     wish = wish->next) {
		if (!wish->attachments[0].has_matched && !wish->attachments[1].has_matched)
			report_absence(&wish->item);
	}
	own_work_set(was_muted);
}
