/* The tracer leaves no descriptor in the program's table, so there is nothing to protect. */
#include <errno.h>
#include <unistd.h>

#include <lttng/ust-fd.h>

void lttng_ust_lock_fd_tracker(void)
{
}

void lttng_ust_unlock_fd_tracker(void)
{
}

int lttng_ust_add_fd_to_tracker(int fd)
{
	return fd;
}

void lttng_ust_delete_fd_from_tracker(int fd __attribute__((unused)))
{
}

int lttng_ust_safe_close_fd(int fd, int (*real_close)(int fd))
{
	return real_close(fd);
}

int lttng_ust_safe_fclose_stream(FILE *stream, int (*real_fclose)(FILE *stream))
{
	return real_fclose(stream);
}

int lttng_ust_safe_closefrom_fd(int first, int (*real_close)(int fd))
{
	const int saved_errno = errno;

	if (first < 0) {
		errno = EBADF;
		return -1;
	}
	for (int fd = first, end = getdtablesize(); fd < end; fd++)
		real_close(fd);
	errno = saved_errno;
	return 0;
}

int lttng_ust_safe_close_range_fd(unsigned int first, unsigned int last, int flags,
				  int (*real_close_range)(unsigned int, unsigned int, int))
{
	return real_close_range(first, last, flags);
}
