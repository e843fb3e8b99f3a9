/* Messages for the person at the terminal. */
#ifndef CLI_MESSAGE_H
#define CLI_MESSAGE_H

#include <stddef.h>

/* Prints "lttng-ust: ..." and a newline on standard error, with control characters escaped. */
void cli_message(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The edits between two names, for "did you mean". Only the first 255 bytes of each count. */
size_t cli_edit_distance(const char *a, const char *b);

#endif
