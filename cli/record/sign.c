/* Each recorder holds a shared lock on it. One that is left behind only costs programs a search. */
#include "cli/record/sign.h"

#include <fcntl.h>
#include <glob.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/wire/discovery.h"

#define MAX_TRIES 100
#define RETRY_US 1000

static int open_sign(void)
{
	const int flags = O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
	/* The kernel may refuse O_CREAT for another user's file in a sticky folder. */
	int fd = open(DISCOVERY_SIGN, flags);

	if (fd < 0 && (fd = open(DISCOVERY_SIGN, flags | O_CREAT, 0444)) >= 0)
		fchmod(fd, 0444);
	return fd;
}

int sign_put_up(void)
{
	/* Another recorder may be taking it down. */
	for (int i = 0; i < MAX_TRIES; i++) {
		const int fd = open_sign();
		struct stat status;

		if (fd < 0 ||
		    (!flock(fd, LOCK_SH | LOCK_NB) && !fstat(fd, &status) && status.st_nlink))
			return fd;
		close(fd);
		usleep(RETRY_US);
	}
	return -1;
}

/* With no recorder running, these are left by ones that were killed. */
static void remove_stale_sockets(void)
{
	glob_t found;

	if (glob(DISCOVERY_PATH_PREFIX "[0-9]*-[0-9]*", GLOB_NOSORT, NULL, &found))
		return;
	for (size_t i = 0; i < found.gl_pathc; i++) {
		struct stat status;

		if (!lstat(found.gl_pathv[i], &status) && S_ISSOCK(status.st_mode))
			unlink(found.gl_pathv[i]);
	}
	globfree(&found);
}

void sign_take_down(int fd)
{
	struct stat status;

	if (fd < 0)
		return;
	if (!flock(fd, LOCK_EX | LOCK_NB) && !fstat(fd, &status) && status.st_nlink) {
		remove_stale_sockets();
		unlink(DISCOVERY_SIGN);
	}
	close(fd);
}
