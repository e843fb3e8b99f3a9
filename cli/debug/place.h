/* Where the bytes of an object are as a function starts or returns. */
#ifndef CLI_DEBUG_PLACE_H
#define CLI_DEBUG_PLACE_H

#include "binary/value.h"

#define PLACE_MAX_PIECES 4

struct piece {
	bool is_known;
	bool is_memory; /* at `off` from the source's value; else the piece is that value */
	struct probe_source source;
	int64_t off;
	uint64_t size;
};

/* With no pieces, nothing is known. */
struct place {
	struct piece pieces[PLACE_MAX_PIECES];
	size_t count;
};

/* A register plus a number, or the number alone with PROBE_NO_REGISTER. */
struct piece piece_of_register(unsigned dwarf_register, uint64_t addend, uint64_t size);

/* The object that a source points `off` bytes before. */
struct place place_behind(struct probe_source pointer, int64_t off);

/* How to read up to 64 bits of the object. False if they are not known, or are too far. */
bool place_read(const struct place *place, uint64_t bit_off, unsigned bit_count,
		struct probe_source *source);

/* The same for the address of some bytes. */
bool place_address(const struct place *place, uint64_t off, struct probe_source *source);

#endif
