/* Telling recorders the names of this process's threads. See common/wire/roster.h. */
#ifndef LIBLTTNG_UST_CONTEXT_NAMING_H
#define LIBLTTNG_UST_CONTEXT_NAMING_H

#include <stdint.h>
#include <sys/types.h>

#include "common/base/clock.h"

struct link; /* the control code's */

/* Maps a recorder's roster. The descriptor stays the caller's. Returns 0 or a negative errno. */
int naming_join(const struct link *link, int fd, const struct clock_source *clock, uint32_t pid_ns);
void naming_leave(const struct link *link);

/* For a child that finds itself in a new PID namespace. */
void naming_move(const struct link *link, uint32_t pid_ns);

/* It changes whenever a recorder joins, and is 0 until one does. */
uint8_t naming_era(void);

/* Async-signal-safe, and makes no system call. */
void naming_tell(pid_t pid, pid_t tid, const char *name);

/* A process goes by its main thread's name, even if that thread records nothing. */
void naming_tell_if_main(void);

#endif
