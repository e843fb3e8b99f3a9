#include "cli/record/switches.h"

#include <dirent.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "cli/base/allocate.h"
#include "cli/base/map.h"
#include "cli/base/message.h"
#include "common/base/monotonic.h"

#define LARGEST_RING (1 << 20)
#define SMALLEST_RING (64 << 10)
#define PARANOID "/proc/sys/kernel/perf_event_paranoid"

/* PERF_FORMAT_LOST, which older headers lack. */
#define READS_LOSSES (1 << 4)

/* Each listing catches the threads that were started during the one before. */
#define MAX_LISTINGS 16

struct cpu_ring {
	int *fds; /* the first owns the ring, and the others write into it */
	size_t fd_count;
	struct perf_event_mmap_page *control;
};

struct switches {
	struct perf_event_attr attr;
	struct cpu_ring *rings;
	size_t cpu_count;
	size_t ring_size; /* without the page before it */
	int64_t clock_offset_ns;
};

/* What ends every record. */
struct sample_id {
	int32_t pid;
	int32_t tid;
	uint64_t time_ns;
};

struct loss_record {
	uint64_t id;
	uint64_t count;
};

static int read_paranoia(void)
{
	FILE *file = fopen(PARANOID, "re");
	char line[16];
	const int level = file && fgets(line, sizeof(line), file) ? (int)strtol(line, NULL, 10) : 0;

	if (file)
		fclose(file);
	return level;
}

static void explain_refusal(int error, pid_t pid)
{
	const bool is_denied = error == EACCES || error == EPERM;

	if (is_denied && read_paranoia() > 2)
		cli_message("--sched: the kernel refuses, since kernel.perf_event_paranoid is %d; "
			    "`sysctl kernel.perf_event_paranoid=2` or CAP_PERFMON would allow it",
			    read_paranoia());
	else if (is_denied && pid)
		cli_message("--sched: the kernel refuses to report on process %d, which is another "
			    "user's or not dumpable; CAP_PERFMON would allow it",
			    pid);
	else if (is_denied || error == ENOSYS)
		cli_message(
			"--sched: perf_event_open is refused: %s; it needs "
			"kernel.perf_event_paranoid at 2 or less and, in a container, a seccomp "
			"profile that allows it, as `--cap-add PERFMON` gives",
			strerror(error));
	else
		cli_message("--sched: cannot ask for context switches: %s%s", strerror(error),
			    error == EMFILE ? "; each thread takes a descriptor for each CPU, so "
					      "raise `ulimit -n`"
					    : "");
}

/* The kernel's stamps know nothing of our time namespace. */
static int64_t read_clock_offset_ns(void)
{
	FILE *file = fopen("/proc/self/timens_offsets", "re");
	int64_t offset_ns = 0;
	char line[128], *end;

	/* The first line is "monotonic SECONDS NANOSECONDS". */
	if (file && fgets(line, sizeof(line), file)) {
		offset_ns = strtoll(line + strcspn(line, " "), &end, 10) * NS_PER_S;
		offset_ns += strtoll(end, NULL, 10);
	}
	if (file)
		fclose(file);
	return offset_ns;
}

/* Returns 0 or an errno. */
static int add_event(struct switches *switches, pid_t tid, size_t cpu)
{
	struct cpu_ring *ring = &switches->rings[cpu];
	const int fd = (int)syscall(SYS_perf_event_open, &switches->attr, tid, (int)cpu, -1,
				    PERF_FLAG_FD_CLOEXEC);

	if (fd < 0)
		return errno;
	APPEND(ring->fds, ring->fd_count, fd);
	return ring->fd_count > 1 && ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ring->fds[0]) ? errno : 0;
}

static int open_ring(struct switches *switches, size_t cpu)
{
	struct cpu_ring *ring = &switches->rings[cpu];
	int error = add_event(switches, 0, cpu);
	void *pages;

	if (error == EINVAL && switches->attr.read_format) {
		switches->attr.read_format = 0;
		error = add_event(switches, 0, cpu);
	}
	/* ENODEV: that CPU is offline. */
	if (error)
		return error == ENODEV && cpu ? 0 : error;
	pages = mmap(NULL, getpagesize() + switches->ring_size, PROT_READ | PROT_WRITE, MAP_SHARED,
		     ring->fds[0], 0);
	if (pages == MAP_FAILED)
		return ENOMEM;
	ring->control = pages;
	return 0;
}

static void close_rings(struct switches *switches)
{
	for (size_t cpu = 0; cpu < switches->cpu_count; cpu++) {
		struct cpu_ring *ring = &switches->rings[cpu];

		if (ring->control)
			munmap(ring->control, getpagesize() + switches->ring_size);
		while (ring->fd_count)
			close(ring->fds[--ring->fd_count]);
		free(ring->fds);
		*ring = (struct cpu_ring){0};
	}
}

static int open_rings(struct switches *switches, size_t ring_size)
{
	int error = 0;

	close_rings(switches);
	switches->ring_size = ring_size;
	switches->attr.wakeup_watermark = ring_size / 4;
	for (size_t cpu = 0; !error && cpu < switches->cpu_count; cpu++)
		error = open_ring(switches, cpu);
	return error;
}

/* The rings belong to events on our own thread, which stay disabled. Its children get copies. */
struct switches *switches_open(size_t cpu_count, bool follows_commands)
{
	struct switches *switches = must(malloc(sizeof(*switches)));
	int error = ENOMEM;

	*switches = (struct switches){.attr = {.size = sizeof(switches->attr),
					       .type = PERF_TYPE_SOFTWARE,
					       .config = PERF_COUNT_SW_DUMMY,
					       .sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME,
					       .read_format = READS_LOSSES,
					       .disabled = true,
					       .inherit = follows_commands,
					       .enable_on_exec = follows_commands,
					       .exclude_kernel = true,
					       .exclude_hv = true,
					       .watermark = true,
					       .sample_id_all = true,
					       .context_switch = true,
					       .use_clockid = true,
					       .clockid = CLOCK_MONOTONIC},
				      .rings = must(calloc(cpu_count, sizeof(*switches->rings))),
				      .cpu_count = cpu_count,
				      .clock_offset_ns = read_clock_offset_ns()};
	for (size_t size = LARGEST_RING; error == ENOMEM && size >= SMALLEST_RING; size /= 2)
		error = open_rings(switches, size);
	if (!error)
		return switches;
	if (error == ENOMEM)
		cli_message("--sched: no memory may be locked for the kernel's buffers; raise "
			    "kernel.perf_event_mlock_kb or `ulimit -l`");
	else
		explain_refusal(error, 0);
	switches_close(switches);
	return NULL;
}

static int follow_thread(struct switches *switches, pid_t tid)
{
	int error = 0;

	for (size_t cpu = 0; !error && cpu < switches->cpu_count; cpu++) {
		if (switches->rings[cpu].control)
			error = add_event(switches, tid, cpu);
	}
	return error == ESRCH ? 0 : error;
}

static int follow_new_threads(struct switches *switches, pid_t pid, struct map *followed)
{
	char *path = format("/proc/%d/task", pid);
	DIR *folder = opendir(path);
	int error = folder || errno == ENOENT ? 0 : errno;

	for (const struct dirent *entry; !error && folder && (entry = readdir(folder));) {
		const pid_t tid = (pid_t)strtol(entry->d_name, NULL, 10);

		if (!tid || map_find(followed, &tid, sizeof(tid)))
			continue;
		map_add(followed, &tid, sizeof(tid));
		error = follow_thread(switches, tid);
	}
	if (folder)
		closedir(folder);
	free(path);
	return error;
}

bool switches_follow(struct switches *switches, pid_t pid)
{
	struct map followed = {0};
	size_t count = SIZE_MAX;
	int error = 0;

	switches->attr.disabled = switches->attr.enable_on_exec = false;
	switches->attr.inherit = true;
	for (int i = 0; !error && i < MAX_LISTINGS && count != followed.count; i++) {
		count = followed.count;
		error = follow_new_threads(switches, pid, &followed);
	}
	map_fini(&followed);
	if (error)
		explain_refusal(error, pid);
	return !error;
}

int switches_fd(const struct switches *switches, size_t cpu)
{
	return switches->rings[cpu].control ? switches->rings[cpu].fds[0] : -1;
}

/* A record may go round the end of the ring. */
static void copy_out(const struct switches *switches, const struct cpu_ring *ring, uint64_t pos,
		     void *to, size_t size)
{
	const char *bytes = (const char *)ring->control + ring->control->data_offset;
	const size_t off = pos & (switches->ring_size - 1);
	const size_t first = MIN(size, switches->ring_size - off);

	memcpy(to, bytes + off, first);
	memcpy((char *)to + first, bytes, size - first);
}

static enum switch_kind kind_of(struct perf_event_header header)
{
	if (header.type == PERF_RECORD_LOST)
		return SWITCH_LOST;
	if (!(header.misc & PERF_RECORD_MISC_SWITCH_OUT))
		return SWITCH_ON;
	return header.misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? SWITCH_PREEMPTED : SWITCH_ASLEEP;
}

bool switches_next(struct switches *switches, size_t cpu, struct context_switch *next)
{
	const struct cpu_ring *ring = &switches->rings[cpu];
	struct perf_event_mmap_page *control = ring->control;

	while (control &&
	       control->data_tail != __atomic_load_n(&control->data_head, __ATOMIC_ACQUIRE)) {
		const uint64_t pos = control->data_tail;
		struct perf_event_header header;
		struct loss_record loss = {0};
		struct sample_id id;

		copy_out(switches, ring, pos, &header, sizeof(header));
		copy_out(switches, ring, pos + header.size - sizeof(id), &id, sizeof(id));
		if (header.type == PERF_RECORD_LOST)
			copy_out(switches, ring, pos + sizeof(header), &loss, sizeof(loss));
		__atomic_store_n(&control->data_tail, pos + header.size, __ATOMIC_RELEASE);
		*next = (struct context_switch){.kind = kind_of(header),
						.time_ns = id.time_ns + switches->clock_offset_ns,
						.pid = id.pid,
						.tid = id.tid,
						.lost_count = loss.count};
		/* A thread that is ending may have lost its ID. */
		if (loss.count || (header.type == PERF_RECORD_SWITCH && id.tid > 0))
			return true;
	}
	return false;
}

void switches_stop(struct switches *switches)
{
	for (size_t cpu = 0; cpu < switches->cpu_count; cpu++) {
		for (size_t i = 0; i < switches->rings[cpu].fd_count; i++)
			ioctl(switches->rings[cpu].fds[i], PERF_EVENT_IOC_DISABLE, 0);
	}
}

uint64_t switches_lost_total(const struct switches *switches, size_t cpu)
{
	uint64_t total = 0;

	for (size_t i = 0; i < switches->rings[cpu].fd_count; i++) {
		struct {
			uint64_t value;
			uint64_t lost_count;
		} reading;

		if (read(switches->rings[cpu].fds[i], &reading, sizeof(reading)) == sizeof(reading))
			total += reading.lost_count;
	}
	return total;
}

void switches_close(struct switches *switches)
{
	close_rings(switches);
	free(switches->rings);
	free(switches);
}
