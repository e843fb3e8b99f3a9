/* An ELF file's contents by address. Code is studied here, where no patch has changed it. */
#ifndef PROBE_PATCH_IMAGE_H
#define PROBE_PATCH_IMAGE_H

#include "binary/binary.h"

struct image {
	const struct probe_binary *binary;
	const uint8_t *file;
	size_t file_size;
	const Elf64_Phdr *segments;
	size_t segment_count;
	bool is_relocatable;
};

/* A function, or a part of one that the compiler moved away. */
struct code_range {
	uint64_t start;
	uint64_t end;
	uint64_t handlers; /* the address of its exception table, or 0 */
	bool is_called;    /* at `start`, the stack holds a return address and nothing else */
	bool has_frame_info;
};

void image_init(struct image *image, const struct probe_binary *binary);

/* The bytes from `address` to the end of its segment. NULL, and a size of 0, outside the file. */
const uint8_t *image_at(const struct image *image, uint64_t address, size_t *size);

/* Sorted ranges that do not overlap, from unwind tables and symbols. Returns 0 or -ENOMEM. */
int image_ranges(const struct image *image, struct code_range **ranges, size_t *count) MUST_CHECK;

/* Visits where exceptions land in a range. False when its table cannot be understood. */
bool image_landing_pads(const struct image *image, const struct code_range *range,
			void (*visit)(void *context, uint64_t address), void *context);

#endif
