/*
 * A chained hash table whose nodes live inside their owners. It is here because applications load
 * nothing but libc with us. The caller serialises access. A zeroed table is empty.
 */
#ifndef COMMON_BASE_TABLE_H
#define COMMON_BASE_TABLE_H

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>

#include "common/base/compiler.h"

struct table_node {
	struct table_node *next;
	uint64_t hash;
};

struct table {
	struct table_node **buckets;
	size_t bucket_count; /* 0 or a power of two */
	size_t count;
};

static inline uint64_t table_hash_text(uint64_t seed, const char *text)
{
	uint64_t hash = seed ^ UINT64_C(0xcbf29ce484222325);

	for (; *text; text++)
		hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
	return hash ^ (hash >> 32);
}

static inline struct table_node **table_bucket(const struct table *table, uint64_t hash)
{
	return &table->buckets[hash & (table->bucket_count - 1)];
}

/* The first node with this hash, from `node` on in its chain. */
static inline struct table_node *table_find_from(struct table_node *node, uint64_t hash)
{
	while (node && node->hash != hash)
		node = node->next;
	return node;
}

static inline struct table_node *table_find(const struct table *table, uint64_t hash)
{
	return table->bucket_count ? table_find_from(*table_bucket(table, hash), hash) : NULL;
}

/* Declares `each`, which visits the nodes with this hash. */
#define TABLE_FOR_EACH(each, table, wanted) \
	for (struct table_node * (each) = table_find(table, wanted); (each); \
	     (each) = table_find_from((each)->next, (each)->hash))

static inline void table_link(struct table *table, struct table_node *node)
{
	struct table_node **bucket = table_bucket(table, node->hash);

	node->next = *bucket;
	*bucket = node;
	table->count++;
}

static inline MUST_CHECK int table_add(struct table *table, struct table_node *node, uint64_t hash)
{
	if (table->count == table->bucket_count) {
		struct table larger = {.bucket_count = table->count ? table->count * 2 : 16};

		larger.buckets = calloc(larger.bucket_count, sizeof(*larger.buckets));
		if (!larger.buckets)
			return -ENOMEM;
		for (size_t i = 0; i < table->bucket_count; i++) {
			for (struct table_node *old = table->buckets[i], *next; old; old = next) {
				next = old->next;
				table_link(&larger, old);
			}
		}
		free(table->buckets);
		*table = larger;
	}
	node->hash = hash;
	table_link(table, node);
	return 0;
}

static inline void table_remove(struct table *table, struct table_node *node)
{
	struct table_node **link = table_bucket(table, node->hash);

	while (*link != node)
		link = &(*link)->next;
	*link = node->next;
	table->count--;
}

/* Empties the table, passing each node to `release`. */
static inline void table_clear(struct table *table, void (*release)(struct table_node *node))
{
	for (size_t i = 0; i < table->bucket_count; i++) {
		for (struct table_node *node = table->buckets[i], *next; node; node = next) {
			next = node->next;
			release(node);
		}
	}
	free(table->buckets);
	*table = (struct table){0};
}

#endif
