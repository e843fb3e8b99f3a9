/* Growing arrays, whose capacity follows from their count. */
#ifndef COMMON_BASE_ARRAY_H
#define COMMON_BASE_ARRAY_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static inline bool array_grow(void *array_pointer, size_t count, size_t item_size)
{
	void *items;

	if (count & (count - 1))
		return true;
	memcpy(&items, array_pointer, sizeof(items));
	items = reallocarray(items, count ? 2 * count : 1, item_size);
	if (items)
		memcpy(array_pointer, &items, sizeof(items));
	return items != NULL;
}

/* Makes room for one more item. False when memory ran out. */
#define ARRAY_GROW(array, count) array_grow(&(array), count, sizeof(*(array)))

#endif
