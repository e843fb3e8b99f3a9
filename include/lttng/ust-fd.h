/*
 * For programs that keep LTTng-UST's descriptors open while they close their own. This tracer has
 * none in the program's table, so these only close. See lttng_ust_safe_close_fd(3).
 *
 * Contract: exported symbols. They never change.
 */
#ifndef LTTNG_UST_FD_H
#define LTTNG_UST_FD_H

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

void lttng_ust_lock_fd_tracker(void);
void lttng_ust_unlock_fd_tracker(void);

/* Returns the number under which the caller goes on using the descriptor. */
int lttng_ust_add_fd_to_tracker(int fd);
void lttng_ust_delete_fd_from_tracker(int fd);

int lttng_ust_safe_close_fd(int fd, int (*real_close)(int fd));
int lttng_ust_safe_fclose_stream(FILE *stream, int (*real_fclose)(FILE *stream));
int lttng_ust_safe_closefrom_fd(int first, int (*real_close)(int fd));
int lttng_ust_safe_close_range_fd(unsigned int first, unsigned int last, int flags,
				  int (*real_close_range)(unsigned int, unsigned int, int));

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
