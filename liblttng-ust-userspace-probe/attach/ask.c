#include "liblttng-ust-userspace-probe/attach/ask.h"

#include <stdlib.h>
#include <unistd.h>

#include "liblttng-ust-userspace-probe/attach/files.h"
#include "liblttng-ust/control/recorder.h"

/* `*answer` is for buffer_fini(), and the cursor over it has failed unless all went well. */
static struct wire_cursor ask(struct recorder *recorder, enum probe_question which,
			      const char *text, int fd, bool is_slow, struct buffer *answer)
{
	struct buffer question = {0};
	int error;

	*answer = (struct buffer){0};
	wire_put_u32(&question, which);
	wire_put_text(&question, text);
	error = lttng_ust_private_recorder_ask(recorder, &question, fd, is_slow, answer);
	buffer_fini(&question);
	return error ? (struct wire_cursor){.failed = true} : wire_cursor_over(answer);
}

struct attachment *ask_for_attachments(struct recorder *recorder)
{
	struct attachment *first = NULL, **last = &first;
	struct buffer answer;
	struct wire_cursor cursor = ask(recorder, PROBE_ASK_SPECS, "", -1, false, &answer);
	const bool allow_trap = wire_get_u32(&cursor);

	while (cursor.left && !cursor.failed) {
		const enum probe_kind kind = wire_get_u32(&cursor);
		const char *text = wire_get_text(&cursor, SIZE_MAX);
		struct {
			struct attachment attachment;
			struct probe_spec spec;
		} *both = malloc(sizeof(*both));
		struct probe_problem problem;

		if (!both || probe_spec_parse(&both->spec, kind, text, &problem)) {
			ask_to_tell(recorder, both ? problem.text : "out of memory for probes");
			free(both);
			break;
		}
		both->attachment = (struct attachment){.spec = &both->spec,
						       .recorder = recorder,
						       .allow_trap = allow_trap,
						       .is_permanent = true};
		*last = &both->attachment;
		last = &(*last)->next;
	}
	buffer_fini(&answer);
	return first;
}

void ask_free_attachments(struct attachment *first)
{
	for (struct attachment *next; first; first = next) {
		next = first->next;
		probe_matches_fini(&first->matches);
		probe_spec_fini((struct probe_spec *)first->spec);
		free(first);
	}
}

/* Debug information takes time, and so do many probes, for which we would need far longer. */
static bool is_slow_to_answer(const struct attachment *attachment)
{
	for (size_t count = 1; attachment; attachment = attachment->next, count++) {
		if (attachment->spec->list == PROBE_LIST_PATHS || attachment->spec->signature ||
		    count > PROBE_FEW_SPECS)
			return true;
	}
	return false;
}

/* Returns the first attachment that is not this recorder's. */
static struct attachment *ask_one(struct object *object, struct attachment *attachment)
{
	struct recorder *recorder = attachment->recorder;
	const int fd = files_open(object, false);
	struct wire_cursor cursor = {.failed = true};
	struct buffer answer = {0};

	if (fd >= 0) {
		cursor = ask(recorder, PROBE_ASK_MATCHES, object->path, fd,
			     is_slow_to_answer(attachment), &answer);
		close(fd);
	}
	for (; attachment && attachment->recorder == recorder; attachment = attachment->next) {
		probe_matches_fini(&attachment->matches);
		probe_get_matches(&cursor, &attachment->matches);
		attachment->is_answered = !cursor.failed;
	}
	buffer_fini(&answer);
	return attachment;
}

void ask_for_matches(struct object *object, struct attachment *first)
{
	while (first)
		first = first->recorder ? ask_one(object, first) : first->next;
}

bool ask_to_tell(struct recorder *recorder, const char *problem)
{
	struct buffer answer;
	const struct wire_cursor cursor =
		ask(recorder, PROBE_TELL_PROBLEM, problem, -1, false, &answer);

	buffer_fini(&answer);
	return !cursor.failed;
}
