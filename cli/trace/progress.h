/*
 * A hidden file of a trace that is being recorded. Those who follow the trace lock it, and the
 * recorder then writes packets promptly, and notes in it the time up to which all streams are
 * there.
 */
#ifndef CLI_TRACE_PROGRESS_H
#define CLI_TRACE_PROGRESS_H

#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <unistd.h>

#include "cli/base/allocate.h"

#define PROGRESS_FILE ".progress"

/* Returns a descriptor, or -1. */
static inline int progress_follow(const char *folder)
{
	char *path = format("%s/" PROGRESS_FILE, folder);
	const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

	fcntl(fd, F_OFD_SETLK, &(struct flock){.l_type = F_RDLCK});
	free(path);
	return fd;
}

static inline bool progress_is_followed(int fd)
{
	struct flock lock = {.l_type = F_WRLCK};

	return !fcntl(fd, F_OFD_GETLK, &lock) && lock.l_type != F_UNLCK;
}

/* The time comes twice, since a read may see half of a write. */
static inline bool progress_write(int fd, uint64_t time)
{
	const uint64_t words[] = {time, ~time};

	return pwrite(fd, words, sizeof(words), 0) == sizeof(words);
}

/* In the ticks of the trace's clock; 0 if it is not known. */
static inline uint64_t progress_read(int fd)
{
	uint64_t words[2];

	if (pread(fd, words, sizeof(words), 0) != sizeof(words) || words[0] != ~words[1])
		return 0;
	return words[0];
}

#endif
