/* Memory for payloads that outgrow the stack. Lock-free and async-signal-safe. */
#ifndef LIBLTTNG_UST_EMIT_SPILL_H
#define LIBLTTNG_UST_EMIT_SPILL_H

#include <stddef.h>

struct lttng_ust_spill {
	size_t mapped_size;
	unsigned char *limit; /* of the payload; the tail room follows */
	unsigned char room[]; /* the head room, then the payload */
};

/* Room for a payload of at least `size` bytes, or NULL. Keeps errno. */
struct lttng_ust_spill *spill_acquire(size_t size);
void spill_release(struct lttng_ust_spill *spill);

#endif
