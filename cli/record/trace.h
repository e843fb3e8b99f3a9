/* The trace's folder and files. Each file holds whole packets or whole blocks at all times. */
#ifndef CLI_RECORD_TRACE_H
#define CLI_RECORD_TRACE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <sys/types.h>
#include <sys/uio.h>

struct trace_file {
	int fd; /* -1 until the first append */
	off_t size;
};

struct trace {
	char *path;
	int folder_fd;
	char *first_created; /* the outermost folder that we made, or NULL */
	struct trace_file metadata;
	unsigned char uuid[16];
	_Atomic int write_error; /* the first errno of a failed append */
};

/*
 * Creates the folder and an empty metadata file, both private. A NULL path means a new dated
 * folder, named after the program. Prints the cause on failure.
 */
bool trace_create(struct trace *trace, const char *path, const char *program);

/* Undoes trace_create(), for a recording that never began. */
void trace_remove(struct trace *trace);

/* Appends all the parts or nothing, creating the file if need be. Reports the first failure. */
bool trace_append(struct trace *trace, struct trace_file *file, const char *name,
		  struct iovec *parts, int count);

#endif
