/* A context switch as an event, with the IDs that the thread's own events have. */
#ifndef CLI_RECORD_SWITCH_EVENT_H
#define CLI_RECORD_SWITCH_EVENT_H

#include "cli/base/text.h"
#include "cli/record/inventory.h"
#include "cli/record/switches.h"

struct switch_identity {
	int32_t vpid;
	int32_t vtid;
	uint64_t pid_ns;
	int64_t event_ids[2]; /* for going on a CPU, and off it */
};

struct switch_encoder {
	struct inventory *inventory;
	struct switch_identity native; /* of the recorder's own PID namespace */
	_Atomic bool expects_foreigners;
	struct map threads; /* of struct switch_identity, by the kernel's IDs */
};

/* Declares the events. Prints the cause on failure. */
bool switch_encoder_init(struct switch_encoder *encoder, struct inventory *inventory);

/* Adds the event, which comes `gap_ns` after the one before. Returns its ID. */
uint32_t switch_encode(struct switch_encoder *encoder, const struct context_switch *change,
		       uint64_t gap_ns, struct text *out);

void switch_encoder_fini(struct switch_encoder *encoder);

#endif
