#include "cli/analysis/cover.h"

#include <string.h>

#include "cli/base/allocate.h"
#include "cli/trace/reader.h"

/* Past this many, a thread's oldest blocks become one. */
#define MAX_BLOCKS (1 << 19)

/* Counted time. It has holes only if no later claim can begin inside it. */
struct block {
	int64_t begin_ns;
	int64_t end_ns;
	int64_t counted_ns;
};

struct cover {
	size_t thread_idx;
	struct block *blocks; /* in order of time */
	size_t count;
	size_t capacity;
};

static struct cover *cover_of(struct covers *covers, size_t thread_idx)
{
	struct map *map = &covers->by_thread;

	if (covers->latest && covers->latest->thread_idx == thread_idx)
		return covers->latest;
	map->record_size = sizeof(struct cover);
	covers->latest = map_find(map, &thread_idx, sizeof(thread_idx))
				 ?: map_add(map, &thread_idx, sizeof(thread_idx));
	covers->latest->thread_idx = thread_idx;
	return covers->latest;
}

/* Drops the blocks that no claim can reach any more, and grows if that frees too little. */
static void make_room(struct cover *cover, int64_t oldest_ns)
{
	struct block *blocks = cover->blocks;
	size_t dropped = 0;

	while (dropped < cover->count && blocks[dropped].end_ns <= oldest_ns)
		dropped++;
	for (; cover->capacity == MAX_BLOCKS && dropped < MAX_BLOCKS / 2; dropped++) {
		blocks[dropped + 1].begin_ns = blocks[dropped].begin_ns;
		blocks[dropped + 1].counted_ns += blocks[dropped].counted_ns;
	}
	cover->count -= dropped;
	if (dropped)
		memmove(blocks, blocks + dropped, cover->count * sizeof(*blocks));
	if (2 * cover->count > cover->capacity || !cover->capacity) {
		cover->capacity = 2 * cover->capacity ?: 2;
		cover->blocks = must(reallocarray(blocks, cover->capacity, sizeof(*blocks)));
	}
}

int64_t covers_claim(struct covers *covers, const struct claim *claim)
{
	struct cover *cover = cover_of(covers, claim->thread_idx);
	int64_t fresh_ns = elapsed_ns(claim->begin_ns, claim->end_ns);
	struct block new = {claim->begin_ns, claim->end_ns, fresh_ns};

	while (cover->count && cover->blocks[cover->count - 1].end_ns > claim->begin_ns) {
		const struct block *old = &cover->blocks[--cover->count];
		const int64_t shared_ns = elapsed_ns(claim->begin_ns, old->end_ns);

		if (old->counted_ns > shared_ns) {
			new.counted_ns += old->counted_ns - shared_ns;
			new.begin_ns = old->begin_ns;
		}
		fresh_ns -= old->counted_ns > shared_ns ? shared_ns : old->counted_ns;
	}
	while (cover->count && cover->blocks[cover->count - 1].begin_ns >= claim->newest_ns) {
		new.begin_ns = cover->blocks[--cover->count].begin_ns;
		new.counted_ns += cover->blocks[cover->count].counted_ns;
	}
	if (cover->count == cover->capacity)
		make_room(cover, claim->oldest_ns);
	cover->blocks[cover->count++] = new;
	covers->last_end_ns = claim->end_ns;
	return fresh_ns > 0 ? fresh_ns : 0;
}

void covers_fini(struct covers *covers)
{
	for (size_t i = 0; i < covers->by_thread.count; i++)
		free(((struct cover *)covers->by_thread.records[i])->blocks);
	map_fini(&covers->by_thread);
	covers->latest = NULL;
}
