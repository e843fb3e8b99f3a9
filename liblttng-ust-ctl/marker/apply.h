/* Turning a marker's recorded values back into the text that printf would have made. */
#ifndef LIBLTTNG_UST_CTL_MARKER_APPLY_H
#define LIBLTTNG_UST_CTL_MARKER_APPLY_H

#include <lttng/ust-event.h>

#include "common/marker/format.h"

/* Wider fields, and numbers with more digits, are cut to this: a trace may ask for 2^31. */
#define MARKER_MAX_WIDTH 4096

size_t marker_apply(const struct marker_format *format, const union lttng_ust_value *values,
		    char *buffer, size_t size);

#endif
