#include "cli/record/replace.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/base/message.h"
#include "cli/base/remove.h"
#include "cli/record/trace.h"
#include "cli/trace/state.h"
#include "common/ctf/format.h"

static bool is_side_file(const char *name)
{
	const char *const *pattern = trace_side_files;

	while (*pattern && fnmatch(*pattern, name, 0))
		pattern++;
	return *pattern;
}

static bool is_stream_name(const char *name)
{
	const size_t length = strlen(STREAM_FILE_PREFIX);

	return !strncmp(name, STREAM_FILE_PREFIX, length) && name[length] &&
	       !name[length + strspn(name + length, "0123456789_")];
}

/* A crash may have left it empty, or zeros. */
static bool starts_with(int fd, const void *expected, size_t size)
{
	char start[16] = {0};
	struct stat status;

	return !fstat(fd, &status) && S_ISREG(status.st_mode) && read(fd, start, size) >= 0 &&
	       (!memcmp(start, expected, size) || !memcmp(start, (char[sizeof(start)]){0}, size));
}

/* The lock is kept, so that no second recorder replaces the same trace. */
static bool take_lock(struct replacement *replacement, int fd)
{
	struct stat status;

	if ((flock(fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) ||
	    (!fstat(fd, &status) && !status.st_nlink))
		return false;
	replacement->lock_fd = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	return true;
}

/* Returns why the entry may not be removed, or NULL. */
static const char *objection(struct replacement *replacement, int folder_fd, const char *name)
{
	const int fd = openat(folder_fd, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	const char *reason = "is not part of a recording";
	const uint32_t magic = CTF_PACKET_MAGIC;

	if (fd < 0)
		return errno == EACCES ? "cannot be read" : reason;
	if (is_stream_name(name) && starts_with(fd, &magic, sizeof(magic)))
		reason = NULL;
	else if (!strcmp(name, "metadata") && starts_with(fd, "/* CTF 1", strlen("/* CTF 1")))
		reason = take_lock(replacement, fd) ? NULL : "is still being recorded";
	close(fd);
	return reason;
}

/* Emptying a folder with a wildcard leaves a recording's hidden files. They go without --force. */
static bool list_trace(struct replacement *replacement, DIR *folder, bool is_forced)
{
	const bool was_recorded = trace_state_is_a_recorders(dirfd(folder)) ||
				  !faccessat(dirfd(folder), "metadata", F_OK, 0);

	for (const struct dirent *entry; (entry = readdir(folder));) {
		const char *name = entry->d_name, *reason = NULL;

		if (name[0] == '.' ? !is_side_file(name) : !strcmp(name, "lost+found"))
			continue;
		if (name[0] != '.' && !is_forced) {
			cli_message(
				"'%s' is not empty, and a trace is never overwritten unasked; give "
				"-o another folder, or --force to replace a trace",
				replacement->folder);
			return false;
		}
		if (name[0] == '.' && !was_recorded && !strstr(name, ".cut")) {
			cli_message(
				"a recording needs the name '%s/%s', which another file has; give "
				"-o another folder",
				replacement->folder, name);
			return false;
		}
		if (name[0] != '.')
			reason = objection(replacement, dirfd(folder), name);
		if (reason) {
			cli_message("--force replaces only an earlier recording, but '%s/%s' %s; "
				    "nothing was removed",
				    replacement->folder, name, reason);
			return false;
		}
		words_add(&replacement->names, strdup(name));
	}
	return true;
}

static bool move(const char *name, const char *from, const char *to)
{
	char *old = format("%s/%s", from, name), *new = format("%s/%s", to, name);
	const bool is_moved = !rename(old, new);

	if (!is_moved)
		cli_message("cannot move '%s' to '%s': %m", old, new);
	free(old);
	free(new);
	return is_moved;
}

/* Returns false. */
static bool forget_aside(struct replacement *replacement)
{
	free(replacement->aside);
	replacement->aside = NULL;
	if (replacement->lock_fd > 0)
		close(replacement->lock_fd);
	return false;
}

static bool put_aside(struct replacement *replacement)
{
	struct words *names = &replacement->names;
	size_t moved = 0;

	replacement->aside = format("%s/.replaced-XXXXXX", replacement->folder);
	if (!mkdtemp(replacement->aside)) {
		cli_message("cannot replace the trace in '%s': %m", replacement->folder);
		return forget_aside(replacement);
	}
	while (moved < names->count &&
	       move(names->items[moved], replacement->folder, replacement->aside))
		moved++;
	if (moved == names->count)
		return true;
	while (moved--)
		move(names->items[moved], replacement->aside, replacement->folder);
	rmdir(replacement->aside);
	return forget_aside(replacement);
}

bool replacement_begin(struct replacement *replacement, const char *path, bool is_forced)
{
	DIR *folder = opendir(path);
	bool is_ready;

	replacement->folder = path;
	if (!folder)
		return true;
	is_ready = list_trace(replacement, folder, is_forced) &&
		   (!replacement->names.count || put_aside(replacement));
	closedir(folder);
	return is_ready;
}

void replacement_end(struct replacement *replacement, bool is_undone)
{
	if (!replacement->aside)
		return;
	for (size_t i = 0; is_undone && i < replacement->names.count; i++)
		move(replacement->names.items[i], replacement->aside, replacement->folder);
	if (is_undone ? rmdir(replacement->aside) : remove_tree(replacement->aside))
		cli_message("cannot remove '%s': %m", replacement->aside);
	forget_aside(replacement);
}
