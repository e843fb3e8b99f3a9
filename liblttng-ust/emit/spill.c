/*
 * Free spills wait in slots, and whoever takes one owns it outright. So a writer that never comes
 * back, after longjmp() or an exception, costs one mapping and no slot.
 */
#include "liblttng-ust/emit/spill.h"

#include <errno.h>
#include <sys/mman.h>

#include <lttng/ust-stage.h>

#include "common/base/tsan.h"
#include "liblttng-ust/context/thread.h"

#define SLOTS 32
#define SMALLEST ((size_t)64 << 10)
#define LARGEST_KEPT ((size_t)4 << 20)
#define OVERHEAD \
	(sizeof(struct lttng_ust_spill) + LTTNG_UST_STAGE_HEADROOM + LTTNG_UST_STAGE_TAILROOM)

static struct {
	struct lttng_ust_spill *spill;
} __attribute__((aligned(64))) slots[SLOTS];

/* Threads start at different slots, so that they seldom share a cache line. */
static struct lttng_ust_spill **slot(unsigned int attempt)
{
	return &slots[((unsigned int)this_thread.identity.vtid + attempt) % SLOTS].spill;
}

static void unmap(struct lttng_ust_spill *spill)
{
	int saved_errno = errno;

	munmap(spill, spill->mapped_size);
	errno = saved_errno;
}

static struct lttng_ust_spill *map(size_t size)
{
	struct lttng_ust_spill *spill;
	size_t mapped_size = SMALLEST;
	int saved_errno = errno;

	while (mapped_size < size + OVERHEAD)
		mapped_size *= 2;
	spill = mmap(NULL, mapped_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	errno = saved_errno;
	if (spill == MAP_FAILED)
		return NULL;
	spill->mapped_size = mapped_size;
	spill->limit = (unsigned char *)spill + mapped_size - LTTNG_UST_STAGE_TAILROOM;
	return spill;
}

struct lttng_ust_spill *spill_acquire(size_t size)
{
	for (unsigned int attempt = 0; attempt < SLOTS; attempt++) {
		struct lttng_ust_spill *spill = __atomic_load_n(slot(attempt), __ATOMIC_RELAXED);

		if (spill)
			spill = __atomic_exchange_n(slot(attempt), NULL, __ATOMIC_ACQUIRE);
		if (!spill)
			continue;
		tsan_acquire(spill);
		if (spill->mapped_size >= size + OVERHEAD)
			return spill;
		unmap(spill);
		break;
	}
	return map(size);
}

void spill_release(struct lttng_ust_spill *spill)
{
	tsan_release(spill);
	for (unsigned int attempt = 0; attempt < SLOTS && spill->mapped_size <= LARGEST_KEPT;
	     attempt++) {
		struct lttng_ust_spill *empty = NULL;

		if (__atomic_compare_exchange_n(slot(attempt), &empty, spill, false,
						__ATOMIC_RELEASE, __ATOMIC_RELAXED))
			return;
	}
	unmap(spill);
}
