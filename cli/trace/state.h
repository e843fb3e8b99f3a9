/* What a trace lacks that its packets cannot tell, as a hidden file beside them has it. */
#ifndef CLI_TRACE_STATE_H
#define CLI_TRACE_STATE_H

#include <stdbool.h>

enum trace_state {
	TRACE_UNFINISHED = 1 << 0,    /* its recorder still runs, or was killed */
	TRACE_CUT = 1 << 1,           /* `recover` has removed damaged parts */
	TRACE_CAPPED = 1 << 2,        /* older events made way for newer ones */
	TRACE_SHORT_OF_DISK = 1 << 3, /* a write failed */
	TRACE_MISSED = 1 << 4,        /* some events were neither recorded nor counted */
	TRACE_TRIGGERED = 1 << 5,     /* it has only what triggers chose */
	TRACE_STATE_END = 1 << 6,
};

/* Patterns for the hidden files and folders that belong to a trace. It ends with NULL. */
extern const char *const trace_side_files[];

/* A mask of enum trace_state. It is 0 for a trace that is whole, or that does not say. */
unsigned int trace_state_read(const char *folder);

/* Whether the folder has that file, and not one that shares its name. */
bool trace_state_is_a_recorders(int folder_fd);

/* What one state means, to follow "the trace is incomplete: ". */
const char *trace_state_text(enum trace_state state);

/* These return false, with errno, if the file cannot be written. */
bool trace_state_add(int folder_fd, enum trace_state state);
bool trace_state_finish(int folder_fd);

void trace_state_remove(int folder_fd);

#endif
