#include "cli/base/message.h"

#include <stdarg.h>
#include <stdio.h>

#include "cli/base/allocate.h"
#include "cli/base/allocate.h"
#include "cli/base/map.h"
#include "cli/base/text.h"

void cli_message(const char *format, ...)
{
	struct text out = {0};
	va_list args;
	char *text;
	int length;

	va_start(args, format);
	length = vasprintf(&text, format, args);
	va_end(args);
	for (char *rest = must(length < 0 ? NULL : text); rest;) {
		text_add_escaped(&out, strsep(&rest, "\n"), ESCAPE_BARE);
		text_add(&out, "\n");
	}
	fprintf(stderr, "lttng-ust: %s", text_string(&out));
	text_fini(&out);
	free(text);
}

void cli_message_once(const char *format, ...)
{
	static struct map said;
	va_list arguments;
	char *message;

	va_start(arguments, format);
	if (vasprintf(&message, format, arguments) < 0)
		must(NULL);
	va_end(arguments);
	if (!map_find(&said, message, strlen(message))) {
		map_add(&said, message, strlen(message));
		cli_message("%s", message);
	}
	free(message);
}

void cli_message_at(const char *option, const char *text, size_t column, const char *cause)
{
	const size_t before = strnlen(text, column - 1);
	struct text shown = {0};
	int width;

	text_add_escaped_bytes(&shown, text, before, ESCAPE_BARE);
	width = (int)text_width(&shown, 0);
	text_add_escaped(&shown, text + before, ESCAPE_BARE);
	cli_message("%s, column %zu: %s\n  %s\n  %*s^", option, column, cause, text_string(&shown),
		    width, "");
	text_fini(&shown);
}
