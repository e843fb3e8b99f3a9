/* An ELF file's contents by address. Code is studied here, where no patch has changed it. */
#ifndef PROBE_PATCH_IMAGE_H
#define PROBE_PATCH_IMAGE_H

#include "binary/binary.h"
#include "liblttng-ust-userspace-probe/patch/addresses.h"

struct image {
	const struct probe_binary *binary;
	const uint8_t *file;
	size_t file_size;
	uintptr_t bias; /* of a loaded image, which has neither of those */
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
	bool builds_frame; /* its unwind table has rules that change */
};

void image_init(struct image *image, const struct probe_binary *binary);

/* The object as the loader has mapped it. What follows is then async-signal-safe, up to ranges. */
void image_init_loaded(struct image *image, uintptr_t bias, const Elf64_Phdr *segments,
		       size_t count);

/* The bytes from `address` to the end of its segment. NULL, and a size of 0, outside the file. */
const uint8_t *image_at(const struct image *image, uint64_t address, size_t *size);

/* An entry of the dynamic section, or 0. The loader adds the bias to some that are addresses. */
uint64_t image_dynamic(const struct image *image, int64_t tag);

/* True when no unwind table covers this address. It then gives all the code that is like that. */
bool image_lacks_frame_info(const struct image *image, uint64_t address,
			    struct code_range *stretch);

/* False for an object that was built without unwind tables, but for those of its start files. */
bool image_has_frame_tables(const struct image *image);

/* Sorted ranges that do not overlap, from unwind tables and symbols. Returns 0 or -ENOMEM. */
int image_ranges(const struct image *image, struct code_range **ranges, size_t *count) MUST_CHECK;

/* Visits each address that the file exports, whatever its symbol's type. */
void image_exports(const struct image *image, void (*visit)(void *context, uint64_t address),
		   void *context);

/* Visits where exceptions land in a range. False when its table cannot be understood. */
bool image_landing_pads(const struct image *image, const struct code_range *range,
			void (*visit)(void *context, uint64_t address), void *context);

#endif
