/* Values that are read in place, from an event's bytes. The event must be known to be whole. */
#ifndef CLI_TRACE_PACKED_H
#define CLI_TRACE_PACKED_H

#include "cli/base/text.h"
#include "cli/trace/shape.h"
#include "common/base/arena.h"

/* What the shapes of one trace share. Starts as zeros, and must outlive them. */
struct packing {
	struct arena arena;
	uint64_t era;        /* raise it whenever memory that held events gets other bytes */
	struct text unended; /* the last text that was asked for and had no NUL of its own */
};

enum packed_verdict {
	PACKED_SOUND,
	PACKED_HOLLOW,    /* it repeats something of no size, so an event's size is no bound */
	PACKED_TOO_LARGE, /* for any event that the tracer accepts */
};

/* For fields as tsdl.h gives them. The shape needs shape_fini() whatever the verdict. */
enum packed_verdict packed_shape_init(struct shape *shape, struct packing *packing,
				      const struct lttng_ust_schema_field *fields, uint32_t count);

/* For a value of a hollow shape: whether it is small enough to go through. */
bool packed_is_modest(struct value value);

void packing_fini(struct packing *packing);

#endif
