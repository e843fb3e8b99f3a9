#include "liblttng-ust/context/naming.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/base/sandbox.h"
#include "common/wire/roster.h"
#include "liblttng-ust/context/remembered.h"
#include "liblttng-ust/context/thread.h"
#include "liblttng-ust/own/thread.h"

/* Recorders past this many at once learn no names. */
#define SEAT_COUNT 4

/* A roster's address is never unmapped, only mapped over, so a late writer does no harm. */
static struct seat {
	const struct link *link; /* NULL while the seat is free */
	struct roster *roster;
	const struct clock_source *clock; /* NULL unless the roster is in use */
	uint32_t pid_ns;
} seats[SEAT_COUNT];

static uint8_t era;

static struct seat *claim_seat(const struct link *link)
{
	for (struct seat *seat = seats; seat < seats + SEAT_COUNT; seat++) {
		if (__atomic_compare_exchange_n(&seat->link, &(const struct link *){NULL}, link,
						false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
			return seat;
	}
	return NULL;
}

static struct seat *seat_of(const struct link *link)
{
	for (struct seat *seat = seats; seat < seats + SEAT_COUNT; seat++) {
		if (__atomic_load_n(&seat->link, __ATOMIC_RELAXED) == link)
			return seat;
	}
	return NULL;
}

static struct roster *map_at(const struct seat *seat, int flags, int fd)
{
	return mmap(seat->roster, sizeof(struct roster), PROT_READ | PROT_WRITE,
		    flags | (seat->roster ? MAP_FIXED : 0), fd, 0);
}

int naming_join(const struct link *link, int fd, const struct clock_source *clock, uint32_t pid_ns)
{
	struct seat *seat = seat_of(link) ? NULL : claim_seat(link);
	struct roster *roster = seat ? map_at(seat, MAP_SHARED, fd) : NULL;
	char name[WIRE_PROCNAME_SIZE] = "";

	if (!seat || roster == MAP_FAILED)
		return seat ? -errno : -EBUSY;
	if (!seat->roster)
		seat->roster = roster;
	__atomic_store_n(&seat->pid_ns, pid_ns, __ATOMIC_RELAXED);
	__atomic_store_n(&seat->clock, clock, __ATOMIC_RELEASE);
	__atomic_store_n(&era, naming_era() % UINT8_MAX + 1, __ATOMIC_RELEASE);
	thread_invalidate_all();
	own_thread_process_name(name);
	naming_tell(getpid(), getpid(), name);
	return 0;
}

void naming_leave(const struct link *link)
{
	struct seat *seat = seat_of(link);

	if (!seat)
		return;
	__atomic_store_n(&seat->clock, NULL, __ATOMIC_RELAXED);
	if (seat->roster)
		map_at(seat, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1);
	__atomic_store_n(&seat->link, NULL, __ATOMIC_RELEASE);
}

void naming_move(const struct link *link, uint32_t pid_ns)
{
	struct seat *seat = seat_of(link);

	if (seat)
		__atomic_store_n(&seat->pid_ns, pid_ns, __ATOMIC_RELAXED);
}

uint8_t naming_era(void)
{
	return __atomic_load_n(&era, __ATOMIC_ACQUIRE);
}

void naming_tell(pid_t pid, pid_t tid, const char *name)
{
	union roster_entry entry = {.pid = pid, .tid = tid};

	for (size_t i = 0; i < sizeof(entry.name) - 1 && name[i]; i++)
		entry.name[i] = name[i];
	for (struct seat *seat = seats; seat < seats + SEAT_COUNT; seat++) {
		const struct clock_source *clock = __atomic_load_n(&seat->clock, __ATOMIC_ACQUIRE);

		if (!clock)
			continue;
		entry.time = clock_now(clock);
		entry.pid_ns = __atomic_load_n(&seat->pid_ns, __ATOMIC_RELAXED);
		roster_write(seat->roster, &entry);
	}
}

void naming_tell_if_main(void)
{
	char name[CONTEXT_PROCNAME_SIZE] = "";
	pid_t pid;

	if (!naming_era() || lttng_ust_private_is_sandboxed())
		return;
	pid = (pid_t)syscall(SYS_getpid);
	if (pid != syscall(SYS_gettid))
		return;
	remembered_name(pid, name);
	naming_tell(pid, pid, name);
}
