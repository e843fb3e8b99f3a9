#include "common/trigger/counter.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/stat.h>

int counter_map(struct counter_part *part, int fd)
{
	struct stat status;
	size_t count;
	void *cells;

	if (fstat(fd, &status))
		return -errno;
	count = (size_t)status.st_size / sizeof(*part->cells);
	cells = mmap(NULL, count * sizeof(*part->cells), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (cells == MAP_FAILED)
		return -errno;
	part->cells = cells;
	/* ORDER(cells), release half. */
	__atomic_store_n(&part->count, count, __ATOMIC_RELEASE);
	return 0;
}

void counter_unmap(struct counter_part *part)
{
	if (part->cells)
		munmap(part->cells, part->count * sizeof(*part->cells));
	*part = (struct counter_part){0};
}
