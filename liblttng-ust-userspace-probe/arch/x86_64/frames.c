#include "liblttng-ust-userspace-probe/arch/x86_64/frames.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define ADD(buffer, ...) \
	buffer_add(buffer, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

/* Unwinders tell frames apart by their addresses, so ours must not be the program's %rsp. */
#define SKEW 4

enum {
	DW_CFA_advance_loc2 = 0x03,
	DW_CFA_def_cfa = 0x0c,
	DW_CFA_def_cfa_offset_sf = 0x13,
	DW_CFA_val_expression = 0x16,
	DW_OP_const8u = 0x0e,
	DW_OP_minus = 0x1c,
	DW_OP_lit0 = 0x30,
	DW_EH_PE_pcrel_sdata4 = 0x1b,
	DW_EH_PE_omit = 0xff,
	DWARF_RSP = 7,
	DWARF_RIP = 16,
};

/* An index with no rows, one CIE, one FDE, and a length of 0 after its rules. */
struct __attribute__((packed)) table {
	uint8_t encodings[4];
	int32_t distance; /* from here to the CIE */
	struct {
		uint32_t length;
		uint32_t id;
		uint8_t version;
		char augmentation[4];
		uint8_t code_factor, data_factor, return_register;
		uint8_t extra_length, address_encoding;
		uint8_t rules[14];
	} common;
	uint32_t length;
	uint32_t common_distance;
	uint64_t start;
	uint64_t size;
	uint8_t extra_length;
	uint8_t rules[];
};

static const struct table model = {
	.encodings = {1, DW_EH_PE_pcrel_sdata4, DW_EH_PE_omit, DW_EH_PE_omit},
	.distance = sizeof(model.distance),
	.common = {.length = sizeof(model.common) - sizeof(uint32_t),
		   .version = 1,
		   .augmentation = "zRS",
		   .code_factor = 1,
		   .data_factor = 1,
		   .return_register = DWARF_RIP,
		   .extra_length = 1,
		   .rules = {DW_CFA_def_cfa, DWARF_RSP, SKEW, DW_CFA_val_expression, DWARF_RSP, 2,
			     DW_OP_lit0 + SKEW, DW_OP_minus}},
	.common_distance = offsetof(struct table, common_distance) - offsetof(struct table, common),
};

void frames_add(struct frames *frames, size_t off, uintptr_t place, int depth)
{
	const size_t advance = off - frames->off;
	const unsigned offset = depth + SKEW;

	if (place == frames->place && depth == frames->depth)
		return;
	ADD(&frames->rules, DW_CFA_advance_loc2, advance, advance >> 8);
	if (depth != frames->depth)
		ADD(&frames->rules, DW_CFA_def_cfa_offset_sf, offset | 0x80, offset >> 7 & 0x7f);
	if (place != frames->place) {
		ADD(&frames->rules, DW_CFA_val_expression, DWARF_RIP, 1 + sizeof(place),
		    DW_OP_const8u);
		buffer_add(&frames->rules, &place, sizeof(place));
	}
	*frames = (struct frames){frames->rules, off, place, depth};
}

int frames_publish(struct frames *frames, struct unwind_piece piece)
{
	const size_t size = roundup(sizeof(model) + frames->rules.size, sizeof(uint64_t));
	struct table *table = frames->rules.failed ? NULL : calloc(1, size + sizeof(uint32_t));

	if (table) {
		*table = model;
		table->length = size - offsetof(struct table, common_distance);
		table->start = piece.start;
		table->size = piece.end - piece.start;
		memcpy(table->rules, frames->rules.data, frames->rules.size);
	}
	buffer_fini(&frames->rules);
	piece.table = table;
	return table ? unwind_add(&piece) : -ENOMEM;
}
