/* The fields of one event, and the arguments of the hook that fills them. */
#ifndef LIBLTTNG_UST_USERSPACE_PROBE_ATTACH_SIGNATURE_H
#define LIBLTTNG_UST_USERSPACE_PROBE_ATTACH_SIGNATURE_H

#include <lttng/ust-stage.h>

#include "binary/value.h"
#include "liblttng-ust-userspace-probe/hit/hit.h"

/* A call's frame follows the fields that the user named. */
#define SIGNATURE_MAX_FIELDS (PROBE_MAX_FIELDS + 1)

_Static_assert(SIGNATURE_MAX_FIELDS * sizeof(uint64_t) <= LTTNG_UST_STAGE_BYTES,
	       "scalars must fit");

struct signature {
	struct probe_field fields[SIGNATURE_MAX_FIELDS];
	unsigned field_count;
	struct argument arguments[2 * SIGNATURE_MAX_FIELDS];
	unsigned argument_count;
};

/* Empties the only one, which is too large for a small stack. The caller serializes its use. */
struct signature *signature_begin(void);

void signature_add(struct signature *signature, const struct probe_field *field,
		   struct operand operand);
void signature_add_value(struct signature *signature, const struct probe_value *value);

/* Bounds the texts that a specification gives a length, once all its fields were added. */
void signature_add_lengths(struct signature *signature, const struct probe_spec *spec);

#endif
