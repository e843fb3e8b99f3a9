#include "common/base/distance.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>
#include <sys/param.h>

static bool is_same(char a, char b)
{
	return tolower((unsigned char)a) == tolower((unsigned char)b);
}

unsigned int edit_distance(const char *a, const char *b)
{
	const size_t a_length = strnlen(a, DISTANCE_MAX_LENGTH),
		     b_length = strnlen(b, DISTANCE_MAX_LENGTH);
	unsigned char rows[3][DISTANCE_MAX_LENGTH + 1];

	for (size_t j = 0; j <= b_length; j++)
		rows[0][j] = j;
	for (size_t i = 1; i <= a_length; i++) {
		const unsigned char *older = rows[(i + 1) % 3], *above = rows[(i + 2) % 3];
		unsigned char *row = rows[i % 3];

		row[0] = i;
		for (size_t j = 1; j <= b_length; j++) {
			int best = MIN(above[j], row[j - 1]) + 1;

			best = MIN(best, above[j - 1] + !is_same(a[i - 1], b[j - 1]));
			if (i > 1 && j > 1 && is_same(a[i - 1], b[j - 2]) &&
			    is_same(a[i - 2], b[j - 1]))
				best = MIN(best, older[j - 2] + 1);
			row[j] = best;
		}
	}
	return rows[a_length % 3][b_length];
}
