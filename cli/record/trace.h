/* The sink that writes a folder. Each file holds whole packets or whole blocks at all times. */
#ifndef CLI_RECORD_TRACE_H
#define CLI_RECORD_TRACE_H

#include <pthread.h>

#include "cli/record/cap.h"
#include "cli/record/indexer.h"
#include "cli/record/sink.h"
#include "cli/record/trace-file.h"
#include "cli/trace/files.h"

struct trace {
	struct sink sink;
	struct written_stream *streams; /* by CPU */
	struct indexer *indexer;
	char *path;
	int folder_fd;
	char *first_created; /* the outermost folder that we made, or NULL */
	struct trace_file metadata;
	int progress_fd;
	struct cap cap;
	pthread_mutex_t cap_lock; /* with a cap, all streams are written under it */
	bool is_marking;
	_Atomic int64_t parts_closed_ms;
	_Atomic bool has_new_metadata; /* that is not yet on its way to the disk */
	bool is_gone;                  /* and that has been said */
};

/*
 * Creates the folder and an empty metadata file, both private. A NULL path means a new dated
 * folder, named after the program. `max_size` may be 0. Prints the cause on failure.
 */
bool trace_create(struct trace *trace, const char *path, const char *program, uint64_t max_size);

/* After the last packet: checks that the trace is still there, and notes in it what it lacks. */
void trace_end(struct trace *trace, bool has_uncounted);

/* Undoes trace_create(), for a recording that never began. */
void trace_remove(struct trace *trace);

#endif
