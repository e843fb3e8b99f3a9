#include "cli/report/screen.h"

#include <sys/ioctl.h>

#include "cli/base/terminal.h"
#include "cli/report/summary.h"
#include "common/base/monotonic.h"

#define DRAW_PERIOD_MS 250
#define RECORDS_PER_TURN 100000

#define ROWS_UP "\033[%uA"
#define CLEAR_ROW_END "\033[K"
#define CLEAR_BELOW "\033[J"
#define NO_WRAP "\033[?7l"
#define WRAP "\033[?7h"
#define PLAIN "\033[m"

struct screen {
	struct output output;
	unsigned int drawn_rows;
};

static void rewind_rows(struct screen *screen)
{
	text_add(&screen->output.text, "\r");
	if (screen->drawn_rows)
		text_printf(&screen->output.text, ROWS_UP, screen->drawn_rows);
	screen->drawn_rows = 0;
}

/* Draws over the last table as much of the new one as fits. */
static void draw(struct screen *screen, struct summary *summary)
{
	struct output table = {.fd = OUTPUT_IN_MEMORY, .has_colour = screen->output.has_colour};
	struct text *out = &screen->output.text;
	struct winsize size;

	if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) || !size.ws_row)
		size.ws_row = 24;
	summary_print_text(summary, &table);
	rewind_rows(screen);
	text_add(out, NO_WRAP);
	for (const char *line = text_string(&table.text), *end;
	     screen->drawn_rows + 1 < size.ws_row && (end = strchr(line, '\n')); line = end + 1) {
		text_add(out, CLEAR_ROW_END);
		text_add_bytes(out, line, end + 1 - line);
		screen->drawn_rows++;
	}
	text_add(out, table.has_colour ? PLAIN WRAP CLEAR_BELOW : WRAP CLEAR_BELOW);
	text_fini(&table.text);
}

void screen_follow(struct summary *summary, struct reader *reader)
{
	const bool draws = terminal_is_capable(STDOUT_FILENO) && !summary->options->as_json;
	struct screen screen = {0};
	int64_t due_ms = 0;
	enum source_step step;

	output_open_stdout(&screen.output, summary->options->colour, false);
	output_end_on_interrupt();
	do {
		step = summary_take(summary, reader, RECORDS_PER_TURN);
		if (draws && monotonic_ms() >= due_ms) {
			summary_arrange(summary, reader);
			draw(&screen, summary);
			due_ms = monotonic_ms() + DRAW_PERIOD_MS;
		}
	} while (step != SOURCE_END &&
		 output_rest(&screen.output, step == SOURCE_AGAIN ? READER_WAIT_MS : 0));
	if (draws) {
		rewind_rows(&screen);
		text_add(&screen.output.text, CLEAR_BELOW);
	}
	output_close(&screen.output, true);
	pairing_finish(&summary->pairing);
	summary_arrange(summary, reader);
}
