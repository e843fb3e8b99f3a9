/*
 * The file has a word on each line, and only grows. Its first line takes the block that the others
 * need, so they can still be added when the disk is full.
 */
#include "cli/trace/state.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/base/allocate.h"
#include "cli/trace/names.h"
#include "cli/trace/progress.h"

#define STATE_FILE ".state"
#define FINISHED "finished"

const char *const trace_side_files[] = {NAMES_FILE,         STATE_FILE,         PROGRESS_FILE,
					".index",           ".metadata.cut*",   ".metadata.twin",
					".channel0_*.cut*", ".channel0_*.twin", NULL};

/* In the order of the bits. */
static const struct {
	const char *word, *text;
} states[] = {
	{"started", "its recorder has not finished it"},
	{"cut", "`recover` has cut out damaged parts"},
	{"capped", "a size cap has removed older events"},
	{"short-of-disk", "the recorder could not write all of it"},
	{"missed", "some processes or kinds of event went unrecorded"},
	{"triggered", "it has only the windows around what fired a trigger"},
};

_Static_assert(1 << ARRAY_SIZE(states) == TRACE_STATE_END, "each state has a row");

unsigned int trace_state_read(const char *folder)
{
	char *path = format("%s/" STATE_FILE, folder);
	FILE *file = fopen(path, "re");
	unsigned int mask = 0;
	char word[32];

	free(path);
	if (!file)
		return 0;
	/* The first word goes without saying, since a crash may leave the file empty. */
	mask = TRACE_UNFINISHED;
	while (fscanf(file, "%31s", word) == 1) {
		for (size_t i = 0; i < ARRAY_SIZE(states); i++)
			mask |= (unsigned int)!strcmp(word, states[i].word) << i;
		if (!strcmp(word, FINISHED))
			mask &= ~TRACE_UNFINISHED;
	}
	fclose(file);
	return mask;
}

bool trace_state_is_a_recorders(int folder_fd)
{
	const int fd =
		openat(folder_fd, STATE_FILE, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	char start[32] = "";
	bool is_read;

	if (fd < 0)
		return false;
	is_read = read(fd, start, sizeof(start) - 1) >= 0;
	close(fd);
	start[strcspn(start, "\n")] = '\0';
	return is_read && (!start[0] || !strcmp(start, states[0].word) || !strcmp(start, FINISHED));
}

const char *trace_state_text(enum trace_state state)
{
	return states[__builtin_ctz(state)].text;
}

static bool add_line(int folder_fd, const char *word)
{
	const int fd = openat(folder_fd, STATE_FILE,
			      O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0600);
	bool is_written;

	if (fd < 0)
		return false;
	is_written = dprintf(fd, "%s\n", word) > 0;
	return !close(fd) && is_written;
}

bool trace_state_add(int folder_fd, enum trace_state state)
{
	/* A trace from an older recorder, or from a session daemon, was never known to be open. */
	if (state != TRACE_UNFINISHED && faccessat(folder_fd, STATE_FILE, F_OK, 0) &&
	    !trace_state_finish(folder_fd))
		return false;
	return add_line(folder_fd, states[__builtin_ctz(state)].word);
}

bool trace_state_finish(int folder_fd)
{
	return add_line(folder_fd, FINISHED);
}

void trace_state_remove(int folder_fd)
{
	unlinkat(folder_fd, STATE_FILE, 0);
}
