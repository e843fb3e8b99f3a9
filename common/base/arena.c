#include "common/base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define BLOCK_BYTES 16384

struct arena_block {
	struct arena_block *older;
	size_t used, capacity;
	alignas(uint64_t) unsigned char bytes[];
};

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
	const size_t bytes = (count * size + alignof(uint64_t) - 1) & ~(alignof(uint64_t) - 1);
	struct arena_block *block = arena->newest;

	if (!block || bytes > block->capacity - block->used) {
		const size_t capacity = bytes > BLOCK_BYTES ? bytes : BLOCK_BYTES;

		block = malloc(sizeof(*block) + capacity);
		if (!block)
			return NULL;
		*block = (struct arena_block){.older = arena->newest, .capacity = capacity};
		arena->newest = block;
	}
	block->used += bytes;
	return memset(block->bytes + block->used - bytes, 0, bytes);
}

void arena_fini(struct arena *arena)
{
	while (arena->newest) {
		struct arena_block *block = arena->newest;

		arena->newest = block->older;
		free(block);
	}
}
