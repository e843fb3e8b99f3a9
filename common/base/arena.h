/* Memory that is handed out in pieces and freed at once. */
#ifndef COMMON_BASE_ARENA_H
#define COMMON_BASE_ARENA_H

#include <stddef.h>

/* All zeros is empty. */
struct arena {
	struct arena_block *newest;
};

/* Zeroed memory, or NULL. */
void *arena_alloc(struct arena *arena, size_t count, size_t size);
void arena_fini(struct arena *arena);

#endif
