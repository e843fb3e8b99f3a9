/*
 * The headers of packets and events: as rings write them, metadata declares them, and the recorder
 * reads them. doc/trace-format.md describes them. Every number is little-endian.
 *
 * Contract: traces and crash buffers.
 */
#ifndef COMMON_CTF_FORMAT_H
#define COMMON_CTF_FORMAT_H

#include <stdbool.h>
#include <stdint.h>

#include "common/base/compiler.h"

_Static_assert(sizeof(long) == 8 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
	       "only 64-bit little-endian processors are supported");

#define CTF_PACKET_MAGIC 0xC1FC1FC1

/* As lttng-sessiond declares it too. The struct's padding at the end is not part of it. */
struct ctf_packet_header {
	uint32_t magic;
	uint8_t uuid[16];
	uint32_t stream_id;
	uint64_t stream_instance_id;
	uint64_t begin_time;
	uint64_t end_time;
	uint64_t content_bits;
	uint64_t packet_bits;
	uint64_t seq;
	uint64_t lost_total;
	uint32_t cpu_id;
};

#define CTF_PACKET_HEADER_SIZE (offsetof(struct ctf_packet_header, cpu_id) + sizeof(uint32_t))

_Static_assert(CTF_PACKET_HEADER_SIZE == 84, "the header has no padding");

/* Its members in order, as X(member, name in the metadata, elements, whether it is a time). */
/* clang-format off */
#define CTF_PACKET_HEADER_FIELDS(X) \
	X(magic, magic, 1, false) X(uuid, uuid, 16, false) X(stream_id, stream_id, 1, false) \
	X(stream_instance_id, stream_instance_id, 1, false)
#define CTF_PACKET_CONTEXT_FIELDS(X) \
	X(begin_time, timestamp_begin, 1, true) X(end_time, timestamp_end, 1, true) \
	X(content_bits, content_size, 1, false) X(packet_bits, packet_size, 1, false) \
	X(seq, packet_seq_num, 1, false) X(lost_total, events_discarded, 1, false) \
	X(cpu_id, cpu_id, 1, false)
/* clang-format on */

#define CTF_METADATA_MAGIC 0x75d11d57

/* Starts each packet of a session daemon's metadata. The recorder's is plain text. */
struct ctf_metadata_header {
	uint32_t magic;
	uint8_t uuid[16];
	uint32_t checksum;
	uint32_t content_bits;
	uint32_t packet_bits;
	uint8_t compression, encryption, checksum_scheme;
	uint8_t ctf_major, ctf_minor;
} __attribute__((packed));

/* Readers count the rises from one packet to the next, so a stream's first must report none. */
static inline uint64_t ctf_reportable_losses(uint64_t seq, uint64_t lost_total)
{
	return seq ? lost_total : 0;
}

/* lttng-sessiond's event header: a 16-bit ID and 32 bits of time, or the escape and both whole. */
#define CTF_LARGE_SIZE 6
#define CTF_LARGE_ESCAPE 0xffff
#define CTF_LONGEST_HEADER 14

/* The recorder's: a compact ID and the low bits of the time, or a heartbeat, an ID and a time. */
#define CTF_COMPACT_SIZE 4
#define CTF_COMPACT_FIRST_ID 8
#define CTF_COMPACT_ID_BITS 7
#define CTF_COMPACT_ID_LIMIT (1 << CTF_COMPACT_ID_BITS)
#define CTF_COMPACT_ID_COUNT (CTF_COMPACT_ID_LIMIT - CTF_COMPACT_FIRST_ID)
#define CTF_COMPACT_TIME_BITS 25
#define CTF_HEARTBEAT_32 2
#define CTF_HEARTBEAT_64 3
#define CTF_HEARTBEAT_SIZE 7
#define CTF_HEARTBEAT_64_SIZE 11
#define CTF_ID_LIMIT 65536

#define CTF_PREPEND(cursor, type, value) \
	do { \
		type prepended = (value); \
		(cursor) -= sizeof(type); \
		__builtin_memcpy(cursor, &prepended, sizeof(type)); \
	} while (0)

/* These put a header before `cursor`, and return its start. `gap` is since the event before. */
static inline unsigned char *ctf_prepend_large(unsigned char *cursor, uint32_t id, uint64_t time,
					       uint64_t gap)
{
	if (id < CTF_LARGE_ESCAPE && gap <= UINT32_MAX) {
		CTF_PREPEND(cursor, uint32_t, time);
		CTF_PREPEND(cursor, uint16_t, id);
	} else {
		CTF_PREPEND(cursor, uint64_t, time);
		CTF_PREPEND(cursor, uint32_t, id);
		CTF_PREPEND(cursor, uint16_t, CTF_LARGE_ESCAPE);
	}
	return cursor;
}

static inline unsigned char *ctf_prepend_recorder(unsigned char *cursor, uint32_t id, uint64_t time,
						  uint64_t gap)
{
	if (id - CTF_COMPACT_FIRST_ID < CTF_COMPACT_ID_COUNT && !(gap >> CTF_COMPACT_TIME_BITS)) {
		CTF_PREPEND(cursor, uint32_t, time << CTF_COMPACT_ID_BITS | id);
		return cursor;
	}
	if (gap <= UINT32_MAX)
		CTF_PREPEND(cursor, uint32_t, time);
	else
		CTF_PREPEND(cursor, uint64_t, time);
	CTF_PREPEND(cursor, uint16_t, id);
	CTF_PREPEND(cursor, uint8_t, gap <= UINT32_MAX ? CTF_HEARTBEAT_32 : CTF_HEARTBEAT_64);
	return cursor;
}

struct ctf_event_header {
	size_t size; /* 0 if it is cut short */
	uint32_t id;
	uint64_t time;
};

/* A short time stamp is the first time, from the previous one on, that has those low bits. */
static inline struct ctf_event_header ctf_read_recorder(const unsigned char *at, size_t room,
							uint64_t previous)
{
	uint32_t word, low;
	uint64_t time;
	uint16_t id;

	if (room < CTF_COMPACT_SIZE)
		return (struct ctf_event_header){0};
	__builtin_memcpy(&word, at, 4);
	if (likely((word % CTF_COMPACT_ID_LIMIT | 1) != CTF_HEARTBEAT_64))
		return (struct ctf_event_header){
			CTF_COMPACT_SIZE, word % CTF_COMPACT_ID_LIMIT,
			previous + (((word >> CTF_COMPACT_ID_BITS) - previous) %
				    (1 << CTF_COMPACT_TIME_BITS))};
	__builtin_memcpy(&id, at + 1, 2);
	if ((word % CTF_COMPACT_ID_LIMIT) == CTF_HEARTBEAT_32 && room >= CTF_HEARTBEAT_SIZE) {
		__builtin_memcpy(&low, at + 3, 4);
		return (struct ctf_event_header){CTF_HEARTBEAT_SIZE, id,
						 previous + (uint32_t)(low - previous)};
	}
	if ((word % CTF_COMPACT_ID_LIMIT) == CTF_HEARTBEAT_64 && room >= CTF_HEARTBEAT_64_SIZE) {
		__builtin_memcpy(&time, at + 3, 8);
		return (struct ctf_event_header){CTF_HEARTBEAT_64_SIZE, id, time};
	}
	return (struct ctf_event_header){0};
}

/* The most time since the event before that a recorder's header of this size can tell. */
static inline uint64_t ctf_longest_gap(size_t size)
{
	if (likely(size == CTF_COMPACT_SIZE))
		return (1 << CTF_COMPACT_TIME_BITS) - 1;
	return size == CTF_HEARTBEAT_SIZE ? UINT32_MAX : UINT64_MAX;
}

/* Gives the header that was read at `at` another time. */
static inline void ctf_rewrite_recorder(unsigned char *at, struct ctf_event_header header)
{
	at += header.size;
	if (likely(header.size == CTF_COMPACT_SIZE))
		CTF_PREPEND(at, uint32_t, header.time << CTF_COMPACT_ID_BITS | header.id);
	else if (header.size == CTF_HEARTBEAT_SIZE)
		CTF_PREPEND(at, uint32_t, header.time);
	else
		CTF_PREPEND(at, uint64_t, header.time);
}

#endif
