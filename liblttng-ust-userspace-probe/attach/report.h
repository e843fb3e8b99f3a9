/* Telling the user: through the recorder's report file if there is one, else on standard error. */
#ifndef PROBE_ATTACH_REPORT_H
#define PROBE_ATTACH_REPORT_H

#include "liblttng-ust-userspace-probe/lookup/request.h"

/* Returns whether a recorder is listening. */
bool report_init(void);

/* Returns false when no recorder got the note. */
bool report_note(enum probe_note note, const char *text);

void report_problem(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
