/* A snapshot of this process's events, which a daemon reads one entry at a time. */
#ifndef LIBLTTNG_UST_CONTROL_LINK_LISTING_H
#define LIBLTTNG_UST_CONTROL_LINK_LISTING_H

#include "common/base/compiler.h"
#include "common/wire/buffer.h"

/* All zeros is empty. */
struct listing {
	struct buffer entries;
	size_t next_off;
};

/* One entry for each event, or for each field. */
int listing_init(struct listing *listing, bool fields) MUST_CHECK;
void listing_fini(struct listing *listing);

/* False at the end. */
bool listing_next(struct listing *listing, struct wire_entry *entry);

#endif
