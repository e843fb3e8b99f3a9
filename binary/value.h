/*
 * Where a probe finds a value, as a recorder has worked out from debug information.
 *
 * Contract: the wire protocol, under WIRE_VERSION. These have no padding.
 */
#ifndef BINARY_VALUE_H
#define BINARY_VALUE_H

#include "binary/spec.h"

#define PROBE_MAX_HOPS 8
#define PROBE_NO_REGISTER 0xff

/* Each hop adds its offset to an address, and reads what is there. */
struct probe_path {
	int32_t offsets[PROBE_MAX_HOPS];
	uint8_t hop_count;
	uint8_t size; /* that the last hop reads. With 0, the address itself is the value. */
	uint8_t bit_off;
	uint8_t bit_count; /* of the value, within what was read or was in the register */
};

struct probe_source {
	uint64_t addend;
	struct probe_path path;
	uint8_t dwarf_register; /* or PROBE_NO_REGISTER */
	uint8_t is_signed;
	uint8_t unused[2];
};

struct probe_value {
	struct probe_source source;
	struct probe_source length; /* of text, unless its bit_count is 0 */
	struct probe_field field;
	uint8_t is_result;
	uint8_t unused[5];
};

#endif
