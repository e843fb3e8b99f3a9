/* What a terminal may be sent. */
#ifndef CLI_BASE_TERMINAL_H
#define CLI_BASE_TERMINAL_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Whether it is a terminal that understands escape sequences. */
static inline bool terminal_is_capable(int fd)
{
	const char *kind = getenv("TERM");

	return isatty(fd) && !(kind && !strcmp(kind, "dumb"));
}

static inline bool terminal_wants_colour(int fd)
{
	const char *no_colour = getenv("NO_COLOR");

	return terminal_is_capable(fd) && !(no_colour && *no_colour);
}

#endif
