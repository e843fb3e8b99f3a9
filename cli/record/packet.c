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

/* Where a scan is, among events of one kind whose size is fixed. */
struct run {
	size_t off;
	uint64_t time;
	uint64_t count;
};

/* Does what the scan would, for as long as nothing is unusual. It calls nothing, so all stays in
 * registers. */
static NOINLINE struct run restamp_run(struct restamper *restamper, struct run run, size_t size,
				       uint32_t id, size_t stride, uint64_t time_end)
{
	const struct tick_stretch stretch = restamper->cursor.stretch;
	const uint64_t tick_count = restamper->cursor.tick_count;
	unsigned char *const events = restamper->events;
	uint64_t last_ns = restamper->last_ns;

	for (; !stretch.is_doubtful && stride <= size - run.off; run.off += stride, run.count++) {
		struct ctf_event_header header =
			ctf_read_recorder(events + run.off, CTF_COMPACT_SIZE, run.time);
		const uint64_t ns = tick_stretch_ns(&stretch, header.time);

		if (header.size != CTF_COMPACT_SIZE || header.id != id || header.time < run.time ||
		    header.time > time_end || header.time - stretch.start.ticks >= tick_count ||
		    ns - last_ns > ctf_longest_gap(CTF_COMPACT_SIZE))
			break;
		run.time = header.time;
		header.time = last_ns = ns;
		ctf_rewrite_recorder(events + run.off, header);
	}
	restamper->last_ns = last_ns;
	return run;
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
		const bool repeats = header.id == layout_id;

		if (!header.size || header.time < time || header.time > time_end)
			break;
		/* In a run of one event, the next address then waits for no load. */
		if (!repeats) {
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
		if (restamper && repeats && fixed_size < size) {
			const struct run run =
				restamp_run(restamper, (struct run){at - events, time, count}, size,
					    layout_id, CTF_COMPACT_SIZE + fixed_size, time_end);

			at = events + run.off;
			time = run.time;
			count = run.count;
		}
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
