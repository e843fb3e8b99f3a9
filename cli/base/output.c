#include "cli/base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/base/allocate.h"
#include "cli/base/message.h"
#include "cli/base/terminal.h"

#define WRITE_SIZE 65536
/* A person who waits for a rare event should not wait for a buffer to fill too. */
#define PASSES_PER_WRITE 65536

static volatile sig_atomic_t is_interrupted;

static void on_interrupt(int signal_number)
{
	is_interrupted = signal_number;
}

/* Without a pager, the output simply stays on the terminal. */
static void start_pager(struct output *output)
{
	char *chosen = getenv("PAGER");
	char *const shell[] = {"sh", "-c", chosen, NULL}, *const less[] = {"less", NULL};
	char *const *command = chosen ? shell : less;
	posix_spawn_file_actions_t actions;
	int ends[2];

	if ((chosen && !*chosen) || pipe2(ends, O_CLOEXEC))
		return;
	setenv("LESS", "FRX", 0);
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
	if (posix_spawnp(&output->pager, command[0], &actions, NULL, command, environ)) {
		output->pager = 0;
		close(ends[1]);
	} else {
		output->fd = ends[1];
		/* Ctrl-C only ends the output: to leave would hand the shell a terminal in use. */
		signal(SIGINT, on_interrupt);
	}
	posix_spawn_file_actions_destroy(&actions);
	close(ends[0]);
}

void output_end_on_interrupt(void)
{
	signal(SIGINT, on_interrupt);
	signal(SIGTERM, on_interrupt);
}

void output_open_stdout(struct output *output, enum colour_choice colour, bool may_page)
{
	is_interrupted = 0;
	*output = (struct output){.fd = STDOUT_FILENO, .path = "standard output"};
	output->has_colour = colour == COLOUR_ALWAYS ||
			     (colour == COLOUR_AUTO && terminal_wants_colour(STDOUT_FILENO));
	if (may_page && terminal_is_capable(STDOUT_FILENO))
		start_pager(output);
	signal(SIGPIPE, SIG_IGN);
}

static mode_t current_umask(void)
{
	const mode_t mask = umask(0077);

	umask(mask);
	return mask;
}

bool output_open_file(struct output *output, const char *path)
{
	struct stat status;

	*output = (struct output){.path = path};
	signal(SIGXFSZ, SIG_IGN);
	/* A rename would replace a link, a device or a pipe, not write to it. */
	if (!lstat(path, &status) && !S_ISREG(status.st_mode)) {
		output->fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	} else {
		output->draft_path = format("%s.XXXXXX", path);
		output->fd = mkostemp(output->draft_path, O_CLOEXEC);
		if (output->fd >= 0)
			fchmod(output->fd, 0666 & ~current_umask());
	}
	if (output->fd >= 0)
		return true;
	cli_message("cannot write %s: %m", path);
	free(output->draft_path);
	return false;
}

void output_add_sequence(struct output *output, enum style style)
{
	static const char *const sequences[] = {
		[STYLE_PLAIN] = "\033[0m",    [STYLE_DIM] = "\033[2m",
		[STYLE_NAME] = "\033[36m",    [STYLE_HEADING] = "\033[1m",
		[STYLE_ALARM] = "\033[1;31m",
	};

	text_add(&output->text, sequences[style]);
}

static void flush(struct output *output)
{
	for (size_t off = 0; off < output->text.length && !output->error;) {
		ssize_t written =
			write(output->fd, output->text.bytes + off, output->text.length - off);

		if (written >= 0)
			off += written;
		else if (errno == EAGAIN) /* another process that shares it has made it so */
			poll(&(struct pollfd){.fd = output->fd, .events = POLLOUT}, 1, -1);
		else if (errno != EINTR)
			output->error = errno;
	}
	output->text.length = 0;
}

bool output_pass(struct output *output)
{
	if (output->fd == OUTPUT_IN_MEMORY)
		return true;
	if (output->text.length >= WRITE_SIZE || ++output->pass_count % PASSES_PER_WRITE == 0)
		flush(output);
	return !output->error && !is_interrupted;
}

bool output_rest(struct output *output, int time_ms)
{
	flush(output);
	if (!output->error && poll(&(struct pollfd){.fd = output->fd}, 1, time_ms) > 0)
		output->error = EPIPE;
	return !output->error && !is_interrupted;
}

bool output_close(struct output *output, bool keep)
{
	flush(output);
	text_fini(&output->text);
	if (output->fd != STDOUT_FILENO && close(output->fd) && !output->error)
		output->error = errno;
	if (output->pager)
		waitpid(output->pager, NULL, 0);
	if (output->draft_path) {
		if (keep && !output->error && rename(output->draft_path, output->path))
			output->error = errno;
		if (!keep || output->error)
			unlink(output->draft_path);
		free(output->draft_path);
	}
	/* A reader that has seen enough is no failure. */
	if (!output->error || output->error == EPIPE)
		return true;
	cli_message("cannot write %s: %s", output->path, strerror(output->error));
	return false;
}
