/*
 * Telling the user: through the recorder that asks for probes, else in the file that
 * LTTNG_UST_PROBE_REPORT names, else on standard error.
 */
#ifndef PROBE_ATTACH_REPORT_H
#define PROBE_ATTACH_REPORT_H

#include <stdbool.h>

/* Each line of that file starts with one of these. */
enum probe_note {
	PROBE_NOTE_FOUND = 'F',   /* a specification that matched something */
	PROBE_NOTE_PROBLEM = 'P', /* a message for the user */
};

/* Returns whether there is such a file. */
bool report_init(void);

/* Returns false when the file did not get the note. */
bool report_note(enum probe_note note, const char *text);

void report_problem(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
