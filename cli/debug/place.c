#include "cli/debug/place.h"

#include <sys/param.h>

#define WORD_BITS 64

struct piece piece_of_register(unsigned dwarf_register, uint64_t addend, uint64_t size)
{
	return (struct piece){.is_known = true,
			      .source = {.addend = addend,
					 .path.bit_count = WORD_BITS,
					 .dwarf_register = dwarf_register},
			      .size = size};
}

struct place place_behind(struct probe_source pointer, int64_t off)
{
	return (struct place){{{true, true, pointer, off, INT32_MAX}}, 1};
}

static const struct piece *find_piece(const struct place *place, uint64_t *bit_off,
				      unsigned bit_count)
{
	for (const struct piece *piece = place->pieces; piece < place->pieces + place->count;
	     piece++) {
		if (*bit_off + bit_count <= 8 * piece->size)
			return piece->is_known ? piece : NULL;
		if (*bit_off < 8 * piece->size)
			break;
		*bit_off -= 8 * piece->size;
	}
	return NULL;
}

static bool add_hop(const struct piece *piece, uint64_t off, unsigned size,
		    struct probe_source *source)
{
	const int64_t whole = piece->off + (int64_t)off;

	*source = piece->source;
	if (source->path.hop_count == PROBE_MAX_HOPS || whole != (int32_t)whole)
		return false;
	source->path.offsets[source->path.hop_count++] = (int32_t)whole;
	source->path.size = size;
	return true;
}

bool place_read(const struct place *place, uint64_t bit_off, unsigned bit_count,
		struct probe_source *source)
{
	const struct piece *piece = find_piece(place, &bit_off, bit_count);

	if (!piece || !bit_count)
		return false;
	*source = piece->source;
	if (piece->is_memory &&
	    !add_hop(piece, bit_off / 8, howmany(bit_off % 8 + bit_count, 8), source))
		return false;
	bit_off = piece->is_memory ? bit_off % 8 : bit_off;
	source->path.bit_off = bit_off;
	source->path.bit_count = bit_count;
	return bit_off + bit_count <= WORD_BITS;
}

bool place_address(const struct place *place, uint64_t off, struct probe_source *source)
{
	uint64_t bit_off = 8 * off;
	const struct piece *piece = find_piece(place, &bit_off, 8);

	return piece && piece->is_memory && add_hop(piece, bit_off / 8, 0, source);
}
