/* matches: uint32_t count, then for each: uint64_t address, uint32_t site, uint32_t IFUNC, name */
#include "binary/request.h"

#include <string.h>

void probe_put_matches(struct buffer *buffer, const struct probe_matches *matches)
{
	wire_put_u32(buffer, matches->count);
	for (size_t i = 0; i < matches->count; i++) {
		const struct probe_match *match = &matches->items[i];

		wire_put(buffer, &match->address, sizeof(match->address));
		wire_put_u32(buffer, match->site_idx);
		wire_put_u32(buffer, match->indirect);
		wire_put_text(buffer, match->name);
	}
}

void probe_get_matches(struct wire_cursor *cursor, struct probe_matches *matches)
{
	for (uint32_t count = wire_get_u32(cursor); count && !cursor->failed; count--) {
		struct probe_match match;

		wire_get(cursor, &match.address, sizeof(match.address));
		match.site_idx = wire_get_u32(cursor);
		match.indirect = wire_get_u32(cursor);
		match.name = strdup(wire_get_text(cursor, SIZE_MAX));
		cursor->failed |= !probe_matches_add(matches, match);
	}
}
