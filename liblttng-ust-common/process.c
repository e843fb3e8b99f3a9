#include "common/base/process.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static struct process_mark adopted;

void *lttng_ust_private_map_wiped(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		return NULL;
	/* qemu-user accepts any advice, even none, and ignores it. */
	if (madvise(memory, size, -1) && !madvise(memory, size, MADV_WIPEONFORK))
		return memory;
	munmap(memory, size);
	return NULL;
}

bool lttng_ust_private_is_under_valgrind(void)
{
	const char *preloaded = getenv("LD_PRELOAD");

	return preloaded && strstr(preloaded, "vgpreload_");
}

bool lttng_ust_private_skipped_fork_handlers(void)
{
	return !process_mark_is_set(&adopted);
}

void process_adopt(void)
{
	process_mark_set(&adopted, true);
}
