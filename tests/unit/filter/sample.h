/* Random events of the fixture's schema: their bytes, and each value under its path. */
#ifndef TESTS_UNIT_FILTER_SAMPLE_H
#define TESTS_UNIT_FILTER_SAMPLE_H

#include "tests/unit/filter/fixture.h"

struct named_value {
	char path[64];
	struct lttng_ust_ctl_filter_value value;
	char text[8];
};

struct sample {
	unsigned char bytes[1024];
	size_t size;
	struct named_value values[256];
	size_t value_count;
};

/* All draw on one generator, whose seed is fixed. */
unsigned int random_below(unsigned int bound);
int64_t random_integer(void);

#define PICK(array) ((array)[random_below(ARRAY_SIZE(array))])

/* Also sets fixture_app_value. */
void sample_draw(struct sample *sample);

/* LTTNG_UST_CTL_FILTER_ABSENT if the sample has none. */
struct lttng_ust_ctl_filter_value sample_find(const struct sample *sample, const char *path);

#endif
