#include "cli/record/status.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "cli/base/figure.h"
#include "cli/base/terminal.h"
#include "common/base/monotonic.h"

#define SAVE_CURSOR "\0337"
#define RESTORE_CURSOR "\0338"
#define ENSURE_ROW_BELOW "\033D\033[A"
#define SCROLL_ROWS_UP_TO "\033[1;%ur"
#define SCROLL_ALL_ROWS "\033[r"
#define CLEAR_ROW "\033[%u;1H\033[2K"
#define RED "\033[31m"
#define GREEN "\033[32m"
#define PLAIN "\033[m"

void status_init(struct status *status, const struct options *options)
{

	*status = (struct status){.is_enabled = !options->quiet && !options->live &&
						terminal_is_capable(STDERR_FILENO),
				  .has_colour = terminal_wants_colour(STDERR_FILENO),
				  .is_snapshot = options->snapshot,
				  .started_ms = monotonic_ms()};
	status->drawn_ms = status->started_ms;
}

void status_hide(struct status *status)
{
	if (status->rows)
		fprintf(stderr, SAVE_CURSOR SCROLL_ALL_ROWS CLEAR_ROW RESTORE_CURSOR, status->rows);
	status->rows = 0;
}

/* Not from the background, and not over a program that draws the whole screen itself. */
static bool may_draw(void)
{
	const pid_t foreground = tcgetpgrp(STDERR_FILENO);
	struct termios modes;

	return (foreground <= 0 || foreground == getpgrp()) && !tcgetattr(STDERR_FILENO, &modes) &&
	       modes.c_lflag & ICANON;
}

static char *describe(const struct status *status, const struct totals *totals)
{
	const unsigned int seconds = (status->drawn_ms - status->started_ms) / 1000;

	if (status->is_snapshot)
		return format("recording in memory %u:%02u  `kill -USR1 %d` writes a snapshot",
			      seconds / 60, seconds % 60, getpid());
	return format("recording %u:%02u  %s event%s  %s  %s lost", seconds / 60, seconds % 60,
		      grouped(totals->events).text, plural(totals->events),
		      byte_size(status->size).text, grouped(totals->lost).text);
}

static void draw(struct status *status, const struct totals *totals, struct winsize size)
{
	const char *colour = totals->lost ? RED : GREEN;
	char *line = describe(status, totals);

	if (status->rows != size.ws_row) {
		status_hide(status);
		fprintf(stderr, ENSURE_ROW_BELOW SAVE_CURSOR SCROLL_ROWS_UP_TO RESTORE_CURSOR,
			size.ws_row - 1u);
		status->rows = size.ws_row;
	}
	fprintf(stderr, SAVE_CURSOR CLEAR_ROW "%s%.*s%s" RESTORE_CURSOR, status->rows,
		status->has_colour ? colour : "", size.ws_col - 1, line,
		status->has_colour ? PLAIN : "");
	free(line);
}

void status_update(struct status *status, const struct buffers *buffers, const struct sink *sink)
{
	struct winsize size;
	struct totals totals;

	if (!status->is_enabled || monotonic_ms() - status->drawn_ms < STATUS_PERIOD_MS)
		return;
	status->drawn_ms = monotonic_ms();
	if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) || !size.ws_row || !size.ws_col)
		size = (struct winsize){.ws_row = 24, .ws_col = 80};
	totals = buffers_totals(buffers);
	status->size = sink_last(sink)->size;
	if (size.ws_row > 2 && may_draw())
		draw(status, &totals, size);
	else
		status_hide(status);
}
