#include "cli/record/packet.h"

struct packet_scan packet_scan(const struct layout_table *table, const unsigned char *events,
			       size_t size, uint64_t time_begin, uint64_t time_end)
{
	const unsigned char *at = events, *const end = events + size;
	const struct step *layout = NULL;
	uint64_t time = time_begin, count = 0;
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
			fixed_size = steps_fixed_size(layout);
		}
		next = fixed_size <= (size_t)(end - body) ? body + fixed_size
							  : steps_skip(layout, body, end);
		if (!next)
			break;
		at = next;
		time = header.time;
	}
	return (struct packet_scan){at - events, count};
}
