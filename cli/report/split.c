#include "cli/report/split.h"

#include <inttypes.h>

void split_add_json(struct text *out, const struct split *split)
{
	for (int state = 0; split_is_known(split) && state < STATE_COUNT; state++)
		text_printf(out, ",\"%s_ns\":%" PRId64, state_names[state], split->ns[state]);
}

void split_add_cells(struct text *out, const struct split *split, int width)
{
	for (int state = 0; state < STATE_COUNT; state++) {
		const size_t start_off = out->length;

		if (split_is_known(split))
			text_add_duration(out, split->ns[state]);
		else
			text_add(out, "-");
		text_align(out, start_off, width);
	}
}
