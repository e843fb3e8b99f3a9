/* One thread's perf counter. It uses bare system calls, which are not cancellation points. */
#include "liblttng-ust/context/perf-counter.h"

#include <errno.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/base/processor.h"

static int open_event(uint32_t type, uint64_t config, bool exclude_kernel)
{
	struct perf_event_attr attr = {
		.type = type,
		.size = sizeof(attr),
		.config = config,
		.exclude_kernel = exclude_kernel,
	};

	return (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

static bool map_page(struct perf_counter *counter, int fd)
{
	struct perf_event_mmap_page *page =
		mmap(NULL, getauxval(AT_PAGESZ), PROT_READ, MAP_SHARED, fd, 0);

	if (page == MAP_FAILED)
		return false;
	if (!page->cap_user_rdpmc) {
		munmap(page, getauxval(AT_PAGESZ));
		return false;
	}
	counter->page = page;
	return true;
}

int perf_counter_open(struct perf_counter *counter, uint32_t type, uint64_t config)
{
	/* Software events such as a migration happen in the kernel, so include it if we may. */
	int fd = type == PERF_TYPE_SOFTWARE ? open_event(type, config, false) : -1;
	int result = 0;

	*counter = (struct perf_counter){0};
	if (fd < 0)
		fd = open_event(type, config, true);
	if (fd < 0)
		return -errno;
	if (!PROCESSOR_HAS_PMC || type == PERF_TYPE_SOFTWARE || !map_page(counter, fd)) {
		if (syscall(SYS_ioctl, fd, PERF_EVENT_IOC_ID, &counter->id) == 0) {
			counter->fd = fd;
			counter->has_fd = true;
			return 0;
		}
		result = -errno;
	}
	syscall(SYS_close, fd);
	return result;
}

/* The sequence lock of perf_event_open(2). Its writer runs on this CPU, in the kernel. */
static uint64_t read_page(const volatile struct perf_event_mmap_page *page)
{
	uint32_t sequence, idx;
	uint64_t count;

	do {
		sequence = page->lock;
		idx = page->index;
		count = (uint64_t)page->offset;
		if (page->cap_user_rdpmc && idx) {
			unsigned int unused_bits = 64 - page->pmc_width;
			uint64_t raw = processor_pmc(idx - 1);

			count += (uint64_t)((int64_t)(raw << unused_bits) >> unused_bits);
		}
	} while (page->lock != sequence);
	return count;
}

static bool owns_fd(const struct perf_counter *counter)
{
	uint64_t id = 0;

	return syscall(SYS_ioctl, counter->fd, PERF_EVENT_IOC_ID, &id) == 0 && id == counter->id;
}

bool perf_counter_read(const struct perf_counter *counter, uint64_t *count)
{
	*count = counter->page ? read_page(counter->page) : 0;
	if (!counter->has_fd)
		return true;
	return owns_fd(counter) && syscall(SYS_read, counter->fd, count, sizeof(*count)) >= 0;
}

void perf_counter_close(struct perf_counter *counter, bool is_mapped)
{
	if (counter->page && is_mapped)
		munmap((void *)counter->page, getauxval(AT_PAGESZ));
	if (counter->has_fd && owns_fd(counter))
		syscall(SYS_close, counter->fd);
	*counter = (struct perf_counter){0};
}
