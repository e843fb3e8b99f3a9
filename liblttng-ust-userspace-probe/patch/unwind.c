#include "liblttng-ust-userspace-probe/patch/unwind.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>

#define BLOCK_SIZE 2048
#define BUCKET_COUNT 4096

/* A piece has one for each block that it touches. ORDER(unwind): it is whole before it is linked.
 */
struct entry {
	const struct entry *next;
	struct unwind_piece piece;
};

static const struct entry *buckets[BUCKET_COUNT];

int unwind_add(const struct unwind_piece *piece)
{
	for (uintptr_t block = piece->start / BLOCK_SIZE; block * BLOCK_SIZE < piece->end;
	     block++) {
		struct entry *entry = malloc(sizeof(*entry));

		if (!entry)
			return -ENOMEM;
		*entry = (struct entry){buckets[block % BUCKET_COUNT], *piece};
		__atomic_store_n(&buckets[block % BUCKET_COUNT], entry, __ATOMIC_RELEASE);
	}
	return 0;
}

#if __GLIBC_PREREQ(2, 35)
static __typeof__(_dl_find_object) *next_find_object;

static const struct unwind_piece *find_piece(uintptr_t address)
{
	for (const struct entry *entry = __atomic_load_n(
		     &buckets[address / BLOCK_SIZE % BUCKET_COUNT], __ATOMIC_ACQUIRE);
	     entry; entry = entry->next) {
		const struct unwind_piece *piece = &entry->piece;

		if (address >= piece->start && address < piece->end &&
		    (!piece->is_there || __atomic_load_n(piece->is_there, __ATOMIC_RELAXED)))
			return piece;
	}
	return NULL;
}

static int find_object(void *address, struct dl_find_object *found)
{
	const struct unwind_piece *piece = find_piece((uintptr_t)address);
	const int result = next_find_object(piece ? (void *)piece->origin : address, found);

	if (piece && !result) {
		found->dlfo_map_start = (void *)piece->start;
		found->dlfo_map_end = (void *)piece->end;
		found->dlfo_eh_frame = piece->table;
	}
	return result;
}

uintptr_t unwind_wrap(uintptr_t next)
{
	next_find_object = (__typeof__(next_find_object))next;
	return (uintptr_t)find_object;
}
#else
uintptr_t unwind_wrap(uintptr_t next __attribute__((unused)))
{
	return 0;
}
#endif
