/* Printing what a binary says about itself, which must not drive the terminal. */
#ifndef CLI_LOADER_PRINT_H
#define CLI_LOADER_PRINT_H

#include <stdio.h>

#include "cli/base/text.h"

static inline void print_escaped(const char *margin, const char *line)
{
	struct text text = {0};

	text_add_escaped(&text, line, ESCAPE_BARE);
	printf("%s%s\n", margin, text_string(&text));
	text_fini(&text);
}

#endif
