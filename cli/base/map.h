/* A hash map from bytes to records of one size, which it allocates and keeps in order of arrival.
 */
#ifndef CLI_BASE_MAP_H
#define CLI_BASE_MAP_H

#include <stdbool.h>

#include "common/base/table.h"

/* Start it as {.record_size = ...}. */
struct map {
	size_t record_size;
	struct table table;
	void **records;
	size_t count;
};

/* Good for checksums too. Indexes on disk hold it, so it must not change. */
uint64_t map_hash(const void *bytes, size_t size);

/* NULL if the key is absent. */
void *map_find(const struct map *map, const void *key, size_t key_size);

/* Adds a zeroed record for a key that is absent. */
void *map_add(struct map *map, const void *key, size_t key_size) __attribute__((returns_nonnull));

/* The record's key, with a NUL after it. */
const char *map_key(const struct map *map, const void *record);

/* The last record takes its place in the order. */
void map_remove(struct map *map, void *record);
void map_fini(struct map *map);

#endif
