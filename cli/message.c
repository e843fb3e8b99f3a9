#include "cli/message.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void cli_message(const char *format, ...)
{
	char *text, *line = NULL;
	size_t size = 0;
	va_list args;
	FILE *out;
	int length;

	va_start(args, format);
	length = vasprintf(&text, format, args);
	va_end(args);
	out = length < 0 ? NULL : open_memstream(&line, &size);
	if (!out) {
		fputs("lttng-ust: out of memory\n", stderr);
		if (length >= 0)
			free(text);
		return;
	}
	for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
		/* UTF-8 has a second set of control characters, U+0080 to U+009F. */
		if (c[0] == 0xc2 && c[1] >= 0x80 && c[1] <= 0x9f)
			fprintf(out, "\\u%04x", *++c);
		else if ((*c < ' ' && *c != '\n') || *c == 0x7f)
			fprintf(out, "\\x%02x", *c);
		else
			fputc(*c, out);
	}
	fclose(out);
	fprintf(stderr, "lttng-ust: %s\n", line);
	free(line);
	free(text);
}

size_t cli_edit_distance(const char *a, const char *b)
{
	size_t a_length = strnlen(a, 255), b_length = strnlen(b, 255);
	size_t row[256];

	for (size_t j = 0; j <= b_length; j++)
		row[j] = j;
	for (size_t i = 1; i <= a_length; i++) {
		size_t diagonal = row[0];

		row[0] = i;
		for (size_t j = 1; j <= b_length; j++) {
			size_t replace = diagonal + (a[i - 1] != b[j - 1]);
			size_t shift = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);

			diagonal = row[j];
			row[j] = replace < shift ? replace : shift;
		}
	}
	return row[b_length];
}
