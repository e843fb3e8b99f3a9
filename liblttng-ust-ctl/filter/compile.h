/* Compiles the text of a filter to the bytecode that lttng-tools would send for it. */
#ifndef LIBLTTNG_UST_CTL_FILTER_COMPILE_H
#define LIBLTTNG_UST_CTL_FILTER_COMPILE_H

#include <lttng/ust-ctl-filter.h>

#include "common/filter/expression.h"

struct compiled {
	unsigned char *data;
	uint32_t length;
	uint32_t table_off;
	uint32_t *columns; /* for the offset of each instruction, where it is in the text */
};

/* Checks syntax and limits, not types. Returns 0, -ENOMEM, or -EINVAL with `error` filled in. */
int compile_filter(const char *text, struct compiled *compiled,
		   struct lttng_ust_ctl_filter_error *error) MUST_CHECK;
void compiled_fini(struct compiled *compiled);

void set_filter_error(struct lttng_ust_ctl_filter_error *error, size_t column, const char *format,
		      ...) __attribute__((format(printf, 3, 4)));

#endif
