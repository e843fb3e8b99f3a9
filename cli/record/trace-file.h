/* A file of a trace, which grows by whole appends. */
#ifndef CLI_RECORD_TRACE_FILE_H
#define CLI_RECORD_TRACE_FILE_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/uio.h>

/*
 * A kill can cut a write short. So a file that `has_twin` is never written where readers look: each
 * append goes to a hidden copy, which then changes places with it.
 */
struct trace_file {
	char name[32];
	int folder_fd;
	int fd; /* -1 until the first append */
	off_t size;
	bool has_twin;
	bool is_locked; /* which tells readers that the trace is growing */
	int twin_fd;
	off_t twin_size;
};

struct trace_file trace_file_named(int folder_fd, const char *name, bool has_twin);

/* Goes on with a file that was closed. If that fails, so does the next append. */
void trace_file_reopen(struct trace_file *file, off_t size);

/* These return false, with errno. */

/* Only for a file that must be there while it is still empty. */
bool trace_file_create(struct trace_file *file);

/* Appends all the parts. After a failure, trace_file_take_back() removes those that were written.
 */
bool trace_file_append(struct trace_file *file, struct iovec *parts, int count);
bool trace_file_take_back(struct trace_file *file);
bool trace_file_close(struct trace_file *file);

/* How much disk it will take, with its twin, once `more` bytes have been appended. */
uint64_t trace_file_disk_size(const struct trace_file *file, uint64_t more);
void trace_file_drop_twin(struct trace_file *file);

/* Rounds up to whole blocks. */
static inline uint64_t disk_size(uint64_t size)
{
	return (size + 4095) & ~UINT64_C(4095);
}

#endif
