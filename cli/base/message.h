/* Messages for the person at the terminal. */
#ifndef CLI_BASE_MESSAGE_H
#define CLI_BASE_MESSAGE_H

#include <stddef.h>

/* Prints "lttng-ust: ..." and a newline on standard error, with each line of it escaped. */
void cli_message(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The same, unless it has been said: some commands read a trace more than once. */
void cli_message_once(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Says what is wrong with an option's text, and points at a column, counted in bytes from 1. */
void cli_message_at(const char *option, const char *text, size_t column, const char *cause);

#endif
