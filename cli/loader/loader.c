#include "cli/loader/loader.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/base/message.h"
#include "cli/base/words.h"
#include "cli/loader/report.h"

#define MAX_ARGUMENTS 8

struct path path_of_object(const void *address)
{
	struct path path;
	Dl_info info;

	if (!dladdr(address, &info) || !realpath(info.dli_fname, path.text))
		path.text[0] = '\0';
	return path;
}

bool path_of_command(const char *name, struct path *path)
{
	struct words folders = {0};
	bool found = false;

	if (strchr(name, '/'))
		return realpath(name, path->text);
	words_add_split(&folders, getenv("PATH") ?: "/bin:/usr/bin", ":");
	for (size_t i = 0; !found && i < folders.count; i++) {
		char *candidate = format("%s/%s", folders.items[i], name);

		found = !access(candidate, X_OK) && realpath(candidate, path->text);
		free(candidate);
	}
	words_fini(&folders);
	errno = ENOENT;
	return found;
}

struct probe_binary *open_program(const char *name, struct path *path)
{
	struct probe_binary *binary;
	struct probe_problem problem;

	if (!realpath(name, path->text) && !path_of_command(name, path)) {
		cli_message("cannot open '%s': %m", name);
		return NULL;
	}
	if (probe_binary_open(path->text, &binary, &problem)) {
		cli_message("%s", problem.text);
		return NULL;
	}
	return binary;
}

bool binary_needs_libraries(const struct probe_binary *binary)
{
	return elf_file_dynamic(&binary->file, DT_NEEDED, &(uint64_t){0});
}

char *read_whole(int fd, size_t *size)
{
	struct stat status;
	char *bytes = fstat(fd, &status) ? NULL : calloc(1, (size_t)status.st_size + 1);

	if (bytes && pread(fd, bytes, (size_t)status.st_size, 0) != status.st_size) {
		free(bytes);
		return NULL;
	}
	if (bytes && size)
		*size = (size_t)status.st_size;
	return bytes;
}

/* Our own loader: the one that a binary names could be any program. */
static _Noreturn void become_loader(const char *const *arguments, int output_fd, int report_fd)
{
	const struct path loader = path_of_object((const void *)_r_debug.r_ldbase);
	const char *argv[MAX_ARGUMENTS + 2] = {loader.text};
	/* Out of the way of the descriptors that are about to be replaced. */
	const int output = fcntl(output_fd, F_DUPFD_CLOEXEC, REPORT_FD + 1);
	const int report = fcntl(report_fd, F_DUPFD_CLOEXEC, REPORT_FD + 1);

	for (int i = 0; i < MAX_ARGUMENTS && arguments[i]; i++)
		argv[i + 1] = arguments[i];
	dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
	dup2(output, STDOUT_FILENO);
	dup2(output, STDERR_FILENO);
	if (report >= 0)
		dup2(report, REPORT_FD);
	signal(SIGALRM, SIG_DFL);
	alarm(LOADER_TIMEOUT_S);
	execv(loader.text, (char *const *)argv);
	fprintf(stderr, "cannot run the dynamic loader '%s': %m\n", loader.text);
	_exit(EXIT_FAILURE);
}

int loader_run(const char *const *arguments, int report_fd, char **output)
{
	const int output_fd = memfd_create("output", MFD_CLOEXEC);
	int status;
	pid_t child;

	*output = NULL;
	if (output_fd < 0)
		return -errno;
	signal(SIGCHLD, SIG_DFL);
	child = fork();
	if (!child)
		become_loader(arguments, output_fd, report_fd);
	if (child < 0 || waitpid(child, &status, 0) < 0)
		status = -errno;
	else if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
		status = -ETIMEDOUT;
	*output = read_whole(output_fd, NULL);
	close(output_fd);
	return status;
}

char *loader_list(const char *binary, const char *preload)
{
	const char *const arguments[] = {"--preload", preload, binary, NULL};
	char *output = NULL;

	/* Unlike --list, this goes on past a library that is missing. */
	if (!setenv("LD_TRACE_LOADED_OBJECTS", "1", 1) && loader_run(arguments, -1, &output) < 0) {
		free(output);
		output = NULL;
	}
	unsetenv("LD_TRACE_LOADED_OBJECTS");
	return output;
}

struct entry {
	const char *name; /* not ended by a NUL */
	struct path path; /* empty if the library is missing */
};

/* A line is "\tNAME => PATH (0x...)", "\tNAME => not found" or "\tPATH (0x...)". */
static bool next_entry(const char **list, struct entry *entry)
{
	for (const char *line; *list && (line = strchr(*list, '\t'));) {
		const size_t length = strcspn(line, "\n");
		const char *arrow = memmem(line, length, " => ", 4);
		const char *start = arrow ? arrow + 4 : line + 1;
		const char *end = memmem(line, length, " (0x", 4);

		*list = line + 1;
		entry->name = arrow ? arrow : end;
		if (!entry->name)
			continue;
		while (entry->name[-1] != '/' && entry->name[-1] != '\t')
			entry->name--;
		snprintf(entry->path.text, sizeof(entry->path.text), "%.*s",
			 end > start ? (int)(end - start) : 0, start);
		return true;
	}
	return false;
}

bool loader_list_find(const char *list, const char *library, struct path *path)
{
	for (struct entry entry; next_entry(&list, &entry);) {
		/* A preloaded library may lack the version in its name. */
		if (library_is_named(library, entry.name)) {
			*path = entry.path;
			return true;
		}
	}
	return false;
}

void loader_list_paths(const char *list, struct words *paths)
{
	for (struct entry entry; next_entry(&list, &entry);) {
		if (strchr(entry.path.text, '/'))
			words_add(paths, strdup(entry.path.text));
	}
}
