#include "liblttng-ust/control/listener/beacon.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <linux/time_types.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#include "common/wire/socket.h"
#include "liblttng-ust/control/listener/handoff.h"
#include "liblttng-ust/control/listener/listener.h"
#include "liblttng-ust/control/link/settings.h"

/* How often to read the beacons where one cannot wait for several futexes: before Linux 5.16. */
#define POLL_MS 250

static int open_path(const char *path, int flags, mode_t mode)
{
	return (int)syscall(SYS_openat, AT_FDCWD, path,
			    flags | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC, mode);
}

/* False also for a file that another user could have planted to mislead us. */
static bool inspect(int fd, const struct beacon_place *place, uint64_t *size)
{
	struct statx status = {0};

	if (syscall(SYS_statx, fd, "", AT_EMPTY_PATH, STATX_TYPE | STATX_UID | STATX_SIZE, &status))
		return false;
	*size = status.stx_size;
	return S_ISREG(status.stx_mode) && (!place->must_be_ours || status.stx_uid == getuid());
}

static int open_or_create(const struct beacon_place *place)
{
	const char *path = place->path;
	const mode_t mode = place->mode;
	int fd = open_path(path, O_RDONLY, 0);
	uint64_t size = 0;

	if (fd < 0) {
		fd = open_path(path, O_RDONLY | O_CREAT | O_EXCL, mode);
		if (fd >= 0)
			syscall(SYS_fchmod, fd, mode);
		else
			fd = open_path(path, O_RDONLY, 0);
	}
	if (fd >= 0 && !inspect(fd, place, &size))
		wire_close(&fd);
	/* It is new, or its creator ended before sizing it. */
	if (fd >= 0 && !size) {
		int writable = open_path(path, O_RDWR, 0);

		if (writable >= 0 && inspect(writable, place, &size) && !size)
			syscall(SYS_ftruncate, writable, (long)getpagesize());
		wire_close(&writable);
	}
	return fd;
}

static bool map_word(struct beacon *beacon)
{
	void *word = mmap((void *)beacon->word, sizeof(*beacon->word), PROT_READ,
			  MAP_SHARED | (beacon->word ? MAP_FIXED : 0), beacon->fd, 0);

	beacon->word = word == MAP_FAILED ? NULL : word;
	return beacon->word;
}

void beacon_open(struct beacon *beacon, const struct beacon_place *place)
{
	beacon->fd = open_or_create(place);
	beacon->is_usable = beacon->fd >= 0 && map_word(beacon);
	beacon->was_woken = false;
	beacon->value = 0;
	if (!beacon->is_usable)
		wire_close(&beacon->fd);
}

bool beacon_poll(struct beacon *beacon)
{
	const uint32_t before = beacon->value;
	const bool was_woken = beacon->was_woken;

	if (beacon->fd < 0)
		return false;
	beacon->was_woken = false;
	beacon->value = 0;
	/* Its creator may not have sized it yet. */
	beacon->is_usable = syscall(SYS_preadv, beacon->fd,
				    &(struct iovec){&beacon->value, sizeof(beacon->value)}, 1, 0L,
				    0L) == sizeof(beacon->value);
	return beacon->value && (was_woken || !before);
}

/* Returns false if it could not wait. */
static bool wait_for_all(struct beacon *beacons, size_t count, int timeout_ms)
{
	const int64_t deadline_ms = monotonic_ms() + timeout_ms;
	const struct __kernel_timespec deadline = {deadline_ms / 1000,
						   deadline_ms % 1000 * 1000000};
	struct futex_waitv words[DAEMON_COUNT + 1];
	struct beacon *watched[DAEMON_COUNT];
	unsigned int used = 0;
	long woken;

	for (size_t i = 0; i < count; i++) {
		if (!beacons[i].is_usable)
			continue;
		watched[used] = &beacons[i];
		words[used++] = (struct futex_waitv){.val = beacons[i].value,
						     .uaddr = (uintptr_t)beacons[i].word,
						     .flags = FUTEX_32};
	}
	words[used] = (struct futex_waitv){.uaddr = (uintptr_t)handoff_bell(),
					   .flags = FUTEX_32 | FUTEX_PRIVATE_FLAG};
	woken = syscall(SYS_futex_waitv, words, used + 1, 0, timeout_ms < 0 ? NULL : &deadline,
			CLOCK_MONOTONIC);
	if (woken >= 0 && woken < used)
		watched[woken]->was_woken = true;
	return woken >= 0 || errno == EAGAIN || errno == ETIMEDOUT || errno == EINTR;
}

void beacons_wait(struct beacon *beacons, size_t count, int timeout_ms)
{
	/* Valgrind warns about the call, which it does not know. */
	if (settings.under_valgrind || !wait_for_all(beacons, count, timeout_ms))
		handoff_await_bell(timeout_ms >= 0 && timeout_ms < POLL_MS ? timeout_ms : POLL_MS);
}
