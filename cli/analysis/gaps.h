/* Where each channel may lack events, as far as its records have been read. */
#ifndef CLI_ANALYSIS_GAPS_H
#define CLI_ANALYSIS_GAPS_H

#include "cli/trace/reader.h"

/* Any thread may have run on any CPU, so what one stream lacks is a gap for the whole channel. */
struct gaps {
	int64_t last_end_ns;    /* of the gaps that have begun; INT64_MIN for none */
	int64_t whole_until_ns; /* all that follows is a gap */
	bool has_switches;      /* the channel has those of `record --sched` */
};

/* `map` starts as zeros. */
static inline struct gaps *gaps_of(struct map *map, const struct channel_type *channel)
{
	struct gaps *gaps = map_find(map, &channel, sizeof(channel));

	if (!gaps) {
		map->record_size = sizeof(*gaps);
		gaps = map_add(map, &channel, sizeof(channel));
		*gaps = (struct gaps){.last_end_ns = channel->extent.from_ns,
				      .whole_until_ns = channel->extent.until_ns};
	}
	return gaps;
}

static inline bool gaps_hold(const struct gaps *gaps, int64_t time_ns)
{
	return time_ns < gaps->last_end_ns || time_ns > gaps->whole_until_ns;
}

static inline bool gaps_have_begun(const struct gaps *gaps)
{
	return gaps->last_end_ns != INT64_MIN;
}

#endif
