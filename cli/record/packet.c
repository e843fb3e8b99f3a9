#include "cli/record/packet.h"

#include <string.h>

#define ID_HEARTBEAT_32 2
#define ID_HEARTBEAT_64 3
#define COMPACT_TIME_MASK ((1u << 25) - 1)

struct event_header {
	size_t size; /* 0 if it is cut short */
	uint32_t id;
	uint64_t time;
};

/* A short time stamp is the first time, from the previous one on, that has those low bits. */
static struct event_header read_header(const unsigned char *at, size_t room, uint64_t previous)
{
	uint32_t word, low;
	uint64_t time;
	uint16_t id;

	if (room < 4)
		return (struct event_header){0};
	memcpy(&word, at, 4);
	if (__builtin_expect((word & 0x7e) != ID_HEARTBEAT_32, 1))
		return (struct event_header){
			4, word & 0x7f, previous + (((word >> 7) - previous) & COMPACT_TIME_MASK)};
	memcpy(&id, at + 1, 2);
	if ((word & 0x7f) == ID_HEARTBEAT_32 && room >= 7) {
		memcpy(&low, at + 3, 4);
		return (struct event_header){7, id, previous + (uint32_t)(low - previous)};
	}
	if ((word & 0x7f) == ID_HEARTBEAT_64 && room >= 11) {
		memcpy(&time, at + 3, 8);
		return (struct event_header){11, id, time};
	}
	return (struct event_header){0};
}

struct packet_scan packet_scan(const struct layout_table *table, const unsigned char *events,
			       size_t size, uint64_t time_begin, uint64_t time_end)
{
	const unsigned char *at = events, *const end = events + size;
	const struct layout *layout = NULL;
	uint64_t time = time_begin, count = 0;
	uint32_t layout_id = EVENT_ID_LIMIT;
	size_t fixed_size = 0;

	for (;; count++) {
		const struct event_header header = read_header(at, end - at, time);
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
			fixed_size = layout_fixed_size(layout);
		}
		next = fixed_size <= (size_t)(end - body) ? body + fixed_size
							  : layout_skip(layout, body, end);
		if (!next)
			break;
		at = next;
		time = header.time;
	}
	return (struct packet_scan){at - events, count};
}
