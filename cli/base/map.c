#include "cli/base/map.h"

#include <stdalign.h>
#include <stddef.h>
#include <string.h>

#include "cli/base/allocate.h"

struct item {
	struct table_node node;
	size_t idx;
	size_t key_size;
	alignas(max_align_t) char record[]; /* then the key */
};

uint64_t map_hash(const void *bytes, size_t size)
{
	const unsigned char *key = bytes;
	uint64_t hash = size, word = 0;

	for (; size >= sizeof(word); size -= sizeof(word), key += sizeof(word)) {
		memcpy(&word, key, sizeof(word));
		hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
		hash ^= hash >> 32;
	}
	while (size--)
		hash = (hash ^ *key++) * UINT64_C(0x9e3779b97f4a7c15);
	return hash ^ hash >> 32;
}

/* The table goes by the low bits, which map_hash() does not draw from a key's last bytes. */
static uint64_t bucket_hash(const void *key, size_t key_size)
{
	const uint64_t hash = map_hash(key, key_size);

	return __builtin_bswap64((hash ^ hash >> 32) * UINT64_C(0x9e3779b97f4a7c15));
}

static struct item *item_of(const void *record)
{
	return (struct item *)((const char *)record - offsetof(struct item, record));
}

const char *map_key(const struct map *map, const void *record)
{
	return (const char *)record + map->record_size;
}

void *map_find(const struct map *map, const void *key, size_t key_size)
{
	uint64_t hash = bucket_hash(key, key_size);

	TABLE_FOR_EACH (node, &map->table, hash) {
		struct item *item = CONTAINER_OF(node, struct item, node);

		if (item->key_size == key_size &&
		    !memcmp(map_key(map, item->record), key, key_size))
			return item->record;
	}
	return NULL;
}

void *map_add(struct map *map, const void *key, size_t key_size)
{
	struct item *item = must(calloc(1, sizeof(*item) + map->record_size + key_size + 1));
	size_t capacity = map->table.bucket_count;

	memcpy(item->record + map->record_size, key, key_size);
	item->key_size = key_size;
	must(table_add(&map->table, &item->node, bucket_hash(key, key_size)) ? NULL : item);
	if (map->table.bucket_count != capacity)
		map->records = must(
			reallocarray(map->records, map->table.bucket_count, sizeof(*map->records)));
	item->idx = map->count++;
	map->records[item->idx] = item->record;
	return item->record;
}

void map_remove(struct map *map, void *record)
{
	struct item *item = item_of(record);

	map->records[item->idx] = map->records[--map->count];
	item_of(map->records[item->idx])->idx = item->idx;
	table_remove(&map->table, &item->node);
	free(item);
}

static void release(struct table_node *node)
{
	free(CONTAINER_OF(node, struct item, node));
}

void map_fini(struct map *map)
{
	table_clear(&map->table, release);
	free(map->records);
	*map = (struct map){.record_size = map->record_size};
}
