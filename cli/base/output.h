/* Where a command's result goes: a terminal with its pager and colours, a pipe, or a file. */
#ifndef CLI_BASE_OUTPUT_H
#define CLI_BASE_OUTPUT_H

#include <sys/types.h>

#include "cli/base/text.h"

enum colour_choice {
	COLOUR_AUTO,
	COLOUR_ALWAYS,
	COLOUR_NEVER,
};

enum style {
	STYLE_PLAIN,
	STYLE_DIM,
	STYLE_NAME,
	STYLE_HEADING,
	STYLE_ALARM,
};

/* As an `fd`: the text only gathers. */
#define OUTPUT_IN_MEMORY (-1)

struct output {
	struct text text; /* what is not written yet; callers add to it */
	int fd;
	int error; /* the errno of the first failure */
	unsigned int pass_count;
	bool has_colour;
	pid_t pager;
	const char *path;
	char *draft_path;
};

void output_open_stdout(struct output *output, enum colour_choice colour, bool may_page);

/* The file appears only once it is complete. On failure it says why. */
bool output_open_file(struct output *output, const char *path);

void output_add_sequence(struct output *output, enum style style);

static inline void output_style(struct output *output, enum style style)
{
	if (output->has_colour)
		output_add_sequence(output, style);
}

/* Writes when enough has gathered. False once nothing more can be written. */
bool output_pass(struct output *output);

/* Writes all there is, and sleeps. It also notices a pipe whose reader has gone. */
bool output_rest(struct output *output, int time_ms);

/* From now on, Ctrl-C makes those two return false, and does not end the program. */
void output_end_on_interrupt(void);

/* Without `keep` a file is dropped. False, with a message, if output was lost. */
bool output_close(struct output *output, bool keep);

#endif
