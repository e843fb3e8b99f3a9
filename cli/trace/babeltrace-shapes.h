/* libbabeltrace2's descriptions of fields and traces, in the catalog's terms. */
#ifndef CLI_TRACE_BABELTRACE_SHAPES_H
#define CLI_TRACE_BABELTRACE_SHAPES_H

#include <babeltrace2/babeltrace.h>

#include "cli/trace/catalog.h"

/* CTF 2 came with libbabeltrace2 2.1, as did this header. */
#if __has_include(<babeltrace2/trace-ir/field-location.h>)
#define READS_CTF_2 1
#else
#define READS_CTF_2 0
#endif

/* The values of such a shape are the library's fields. `class` may be NULL. */
void babeltrace_shape(struct shape *shape, const bt_field_class *class);

/* One struct of a channel's contexts and an event's own. Its value is the library's event. */
void babeltrace_own_context(struct shape *shape, const bt_field_class *common,
			    const bt_field_class *own);

/* Fills in what the trace's environment tells. */
void babeltrace_describe_trace(struct channel_type *model, const bt_trace *trace);

#endif
