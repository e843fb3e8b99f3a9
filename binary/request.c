/* matches: uint32_t count, then for each: uint64_t address, uint32_t site, uint32_t IFUNC, name,
 * whether it has values, their count, and the values */
#include "binary/request.h"

#include <stdlib.h>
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
		wire_put_u32(buffer, match->has_values);
		wire_put_u32(buffer, match->value_count);
		if (match->value_count)
			wire_put(buffer, match->values,
				 match->value_count * sizeof(*match->values));
	}
}

void probe_get_matches(struct wire_cursor *cursor, struct probe_matches *matches)
{
	for (uint32_t count = wire_get_u32(cursor); count && !cursor->failed; count--) {
		struct probe_match match = {0};

		wire_get(cursor, &match.address, sizeof(match.address));
		match.site_idx = wire_get_u32(cursor);
		match.indirect = wire_get_u32(cursor);
		match.name = strdup(wire_get_text(cursor, SIZE_MAX));
		match.has_values = wire_get_u32(cursor);
		match.value_count = wire_get_u32(cursor);
		if (match.value_count && match.value_count <= 2 * PROBE_MAX_FIELDS)
			match.values = calloc(match.value_count, sizeof(*match.values));
		if (match.values)
			wire_get(cursor, match.values, match.value_count * sizeof(*match.values));
		cursor->failed |= match.value_count && !match.values;
		cursor->failed |= !probe_matches_add(matches, match);
	}
}
