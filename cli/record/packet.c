#include "cli/record/packet.h"

struct restamper {
	struct tick_cursor cursor;
	unsigned char *events;
	uint64_t last_ns;
	uint64_t doubtful_count;
};

static ALWAYS_INLINE void restamp(struct restamper *restamper, size_t off,
				  struct ctf_event_header header)
{
	const uint64_t most_ns = ctf_longest_gap(header.size);
	uint64_t gap_ns = tick_cursor_ns(&restamper->cursor, header.time) - restamper->last_ns;

	/* Writers leave a margin, so only a clock that jumps gets here. */
	if (unlikely(gap_ns > most_ns)) {
		gap_ns = most_ns;
		restamper->doubtful_count++;
	} else {
		restamper->doubtful_count += restamper->cursor.stretch.is_doubtful;
	}
	header.time = restamper->last_ns += gap_ns;
	ctf_rewrite_recorder(restamper->events + off, header);
}

static ALWAYS_INLINE struct packet_scan scan(const struct layout_table *table,
					     const unsigned char *events, size_t size,
					     uint64_t time_begin, uint64_t time_end,
					     struct restamper *restamper)
{
	const unsigned char *at = events, *const end = events + size;
	const struct step *layout = NULL;
	uint64_t time = time_begin, count = 0, id_bits = 0;
	uint32_t layout_id = CTF_ID_LIMIT;
	size_t fixed_size = 0;

	for (;; count++) {
		const struct ctf_event_header header = ctf_read_recorder(at, end - at, time);
		const unsigned char *body = at + header.size, *next;

		if (!header.size || header.time < time || header.time > time_end)
			break;
		/* In a run of one event, the next address then waits for no load. */
		if (header.id != layout_id) {
			layout_id = header.id;
			layout = atomic_load_explicit(&table->layouts[layout_id],
						      memory_order_acquire);
			if (!layout)
				break;
			id_bits |= packet_id_bit(layout_id);
			fixed_size = steps_fixed_size(layout);
		}
		next = fixed_size <= (size_t)(end - body) ? body + fixed_size
							  : steps_skip(layout, body, end);
		if (!next)
			break;
		if (restamper)
			restamp(restamper, at - events, header);
		at = next;
		time = header.time;
	}
	return (struct packet_scan){.size = at - events, .event_count = count, .id_bits = id_bits};
}

struct packet_scan packet_scan(const struct layout_table *table, const unsigned char *events,
			       size_t size, uint64_t time_begin, uint64_t time_end)
{
	return scan(table, events, size, time_begin, time_end, NULL);
}

struct packet_scan packet_restamp(const struct layout_table *table, unsigned char *events,
				  size_t size, uint64_t *time_begin, uint64_t *time_end,
				  struct tick_map *ticks)
{
	const uint64_t begin_ticks = *time_begin, end_ticks = *time_end;
	struct restamper restamper = {.cursor.map = ticks, .events = events};
	struct packet_scan result;

	*time_begin = restamper.last_ns = tick_cursor_ns(&restamper.cursor, begin_ticks);
	result = scan(table, events, size, begin_ticks, end_ticks, &restamper);
	*time_end = tick_cursor_ns(&restamper.cursor, end_ticks);
	result.doubtful_count = restamper.doubtful_count;
	return result;
}
