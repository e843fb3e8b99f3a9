/* Where a channel's streams are all there, which no record of theirs tells. */
#ifndef CLI_TRACE_EXTENT_H
#define CLI_TRACE_EXTENT_H

#include <stdint.h>

struct extent {
	int64_t from_ns;    /* INT64_MIN unless a stream has lost its first packets */
	int64_t until_ns;   /* INT64_MAX unless one may have lost its last */
	unsigned int state; /* a mask of enum trace_state */
};

struct channel_type;

/* From the packet headers in the channel's folders, if they are laid out as LTTng's. */
struct extent extent_find(const struct channel_type *channel);

#endif
