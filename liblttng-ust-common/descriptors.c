/*
 * What LTTng-UST's own helper libraries call to keep a program from closing the tracer's
 * descriptors. This tracer leaves none in the program's table, so there is nothing to protect.
 */
#include <stdio.h>

#include "common/base/compiler.h"

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

EXPORT void lttng_ust_lock_fd_tracker(void)
{
}

EXPORT void lttng_ust_unlock_fd_tracker(void)
{
}

/* Returns the number under which the caller goes on using it. */
EXPORT int lttng_ust_add_fd_to_tracker(int fd)
{
	return fd;
}

EXPORT void lttng_ust_delete_fd_from_tracker(int fd __attribute__((unused)))
{
}

EXPORT int lttng_ust_safe_close_fd(int fd, int (*real_close)(int fd))
{
	return real_close(fd);
}

EXPORT int lttng_ust_safe_fclose_stream(FILE *stream, int (*real_fclose)(FILE *stream))
{
	return real_fclose(stream);
}
