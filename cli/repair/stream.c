/*
 * Packets are found by their headers, and tried in batches. Of one that fails, the events before
 * the fault stay. Those after it cannot: an event has no mark to find it by, and its time counts
 * from the one before.
 */
#include "cli/repair/stream.h"

#include <string.h>
#include <sys/param.h>

#include "cli/base/allocate.h"

#define BATCH_BYTES (16 << 20)
/* That of a buffer which all CPUs share. */
#define SHORTEST_HEADER offsetof(struct ctf_packet_header, cpu_id)
#define SECTOR 512
#define PAGE 4096

static const unsigned char zeros[PAGE];

struct salvage {
	struct trial *trial;
	const struct damaged_file *file;
	struct pieces kept;
};

static size_t find_magic(const struct damaged_file *file, size_t off)
{
	const uint32_t magic = CTF_PACKET_MAGIC;
	const unsigned char *found = off < file->size ? memmem(file->bytes + off, file->size - off,
							       &magic, sizeof(magic))
						      : NULL;

	return found ? (size_t)(found - file->bytes) : file->size;
}

static bool can_follow(const struct ctf_packet_header *header, const struct ctf_packet_header *last)
{
	return !memcmp(header->uuid, last->uuid, sizeof(header->uuid)) &&
	       header->stream_id == last->stream_id &&
	       header->stream_instance_id == last->stream_instance_id && header->seq > last->seq &&
	       header->begin_time >= last->begin_time && header->lost_total >= last->lost_total;
}

static bool read_packet(const struct damaged_file *file, size_t off, const struct pieces *before,
			struct piece *packet)
{
	struct ctf_packet_header *header = &packet->header;

	if (file->size - off < CTF_PACKET_HEADER_SIZE)
		return false;
	*packet = (struct piece){.off = off, .is_packet = true};
	memcpy(header, file->bytes + off, CTF_PACKET_HEADER_SIZE);
	packet->size = MIN(header->packet_bits / 8, file->size - off);
	packet->is_partial = packet->size < header->packet_bits / 8;
	return header->magic == CTF_PACKET_MAGIC && header->packet_bits % 8 == 0 &&
	       header->packet_bits / 8 >= CTF_PACKET_HEADER_SIZE &&
	       header->content_bits / 8 >= SHORTEST_HEADER &&
	       header->content_bits <= header->packet_bits &&
	       (!before->count || can_follow(header, &before->items[before->count - 1].header));
}

static size_t content_size(const struct piece *packet)
{
	return MIN(packet->size, (packet->header.content_bits + 7) / 8);
}

/* Zeros that took the next header may have taken the end of an event, and that still decodes. */
static bool ends_in_zeroed_page(const struct damaged_file *file, const struct piece *packet)
{
	const size_t page = (packet->off + content_size(packet) - 1) / PAGE * PAGE;

	return packet->off + packet->size < file->size &&
	       !memcmp(file->bytes + page, zeros, MIN(PAGE, file->size - page));
}

/* Under a session daemon 0 is an event's ID, so these would decode as many events. */
static bool ends_in_zeros(const struct damaged_file *file, const struct piece *packet)
{
	const size_t size = content_size(packet);

	return size >= CTF_PACKET_HEADER_SIZE + SECTOR &&
	       !memcmp(file->bytes + packet->off + size - SECTOR, zeros, SECTOR);
}

static struct pieces find_packets(const struct damaged_file *file)
{
	struct pieces packets = {0};
	struct piece packet;

	for (size_t off = find_magic(file, 0); off < file->size; off = find_magic(file, off)) {
		if (!read_packet(file, off, &packets, &packet)) {
			off++;
			continue;
		}
		packet.is_partial |=
			ends_in_zeroed_page(file, &packet) || ends_in_zeros(file, &packet);
		APPEND(packets.items, packets.count, packet);
		/* Its size may be what is damaged. */
		off += packet.is_partial ? CTF_PACKET_HEADER_SIZE : packet.size;
	}
	for (size_t i = 1; i < packets.count; i++)
		packets.items[i - 1].size = MIN(packets.items[i - 1].size,
						packets.items[i].off - packets.items[i - 1].off);
	return packets;
}

/* Zeros may decode as events, so nothing from the first zeroed sector on is believed. */
static size_t size_before_zeros(const struct damaged_file *file, const struct piece *packet)
{
	const unsigned char *start = file->bytes + packet->off;
	const size_t size = content_size(packet),
		     room = MIN(size + SECTOR, file->size - packet->off);
	const unsigned char *run = memmem(start, room, zeros, SECTOR);
	const size_t last_sector = (file->size - 1) / SECTOR * SECTOR;

	/* A crash zeroes whole sectors. Zeros just before one are the top of a number, most often.
	 */
	if (run && (size_t)(run - file->bytes) % SECTOR > SECTOR - sizeof(uint64_t))
		run = file->bytes + roundup(run - file->bytes, SECTOR);
	if (!run && last_sector > packet->off &&
	    !memcmp(file->bytes + last_sector, zeros, file->size - last_sector))
		run = file->bytes + last_sector;
	if (!run)
		return size;
	/* Zeros that run on into padding, or start after it, are only the padding. */
	if (start + size - run < (ptrdiff_t)(SECTOR / 8) && size < packet->size &&
	    !packet->is_partial)
		return size;
	return MIN(size, MAX((size_t)(run - start), CTF_PACKET_HEADER_SIZE));
}

static struct verdict try_start(const struct salvage *salvage, struct piece *packet, size_t size)
{
	packet->size = size;
	packet->header.content_bits = packet->header.packet_bits = 8 * size;
	return trial_of_stream(salvage->trial, salvage->file, packet, 1);
}

/* The last sound event ends at the least size that still gives all of them. */
static void keep_start(struct salvage *salvage, struct piece packet)
{
	size_t too_short = CTF_PACKET_HEADER_SIZE,
	       enough = size_before_zeros(salvage->file, &packet);
	const struct verdict most = try_start(salvage, &packet, enough);

	if (!most.event_count)
		return;
	while (enough - too_short > 1) {
		const size_t size = too_short + (enough - too_short) / 2;

		*(try_start(salvage, &packet, size).event_count < most.event_count ? &too_short
										   : &enough) =
			size;
	}
	packet.is_partial = true;
	if (most.last_time > packet.header.end_time)
		return;
	packet.header.end_time = most.last_time;
	if (try_start(salvage, &packet, enough).opens)
		APPEND(salvage->kept.items, salvage->kept.count, packet);
}

/* Readers accept events that lie past the end of a file's last packet, but zeros made those. */
static bool are_sound(const struct salvage *salvage, const struct piece *packets, size_t count)
{
	const struct verdict verdict =
		trial_of_stream(salvage->trial, salvage->file, packets, count);
	const uint64_t end_time = packets[count - 1].header.end_time;

	return verdict.opens && (!end_time || verdict.last_time <= end_time);
}

static void keep_sound(struct salvage *salvage, const struct piece *packets, size_t count)
{
	const struct piece *last = &packets[count - 1];
	bool is_worth_a_try = count == 1 || last->off + last->size - packets->off <= BATCH_BYTES;

	for (size_t i = 0; i < count; i++)
		is_worth_a_try &= !packets[i].is_partial;
	if (salvage->trial->has_failed)
		return;
	if (is_worth_a_try && are_sound(salvage, packets, count)) {
		for (size_t i = 0; i < count; i++)
			APPEND(salvage->kept.items, salvage->kept.count, packets[i]);
	} else if (count == 1) {
		keep_start(salvage, packets[0]);
	} else {
		keep_sound(salvage, packets, count / 2);
		keep_sound(salvage, packets + count / 2, count - count / 2);
	}
}

/* Readers learn of a loss from a gap in the packets' numbers, so a partial one leaves a gap too. */
static void join(struct pieces *packets)
{
	uint64_t shift = 0;
	size_t count = 0;

	for (size_t i = 0; i < packets->count; i++) {
		const struct piece *last = count ? &packets->items[count - 1] : NULL;
		struct piece packet = packets->items[i];

		if (last && packet.header.begin_time < last->header.end_time)
			continue;
		shift += last && last->is_partial && packet.off != last->off + last->size;
		packet.header.seq += shift;
		packets->items[count++] = packet;
	}
	packets->count = count;
}

struct pieces stream_salvage(struct trial *trial, const struct damaged_file *file)
{
	struct salvage salvage = {.trial = trial, .file = file};
	struct pieces packets = find_packets(file);

	if (packets.count)
		keep_sound(&salvage, packets.items, packets.count);
	free(packets.items);
	join(&salvage.kept);
	return salvage.kept;
}

struct pieces stream_salvage_start(struct trial *trial, const struct damaged_file *file)
{
	struct pieces starts = {0}, kept = {0};
	size_t sound = 0, unsound;

	for (size_t off = 0; off < file->size;) {
		off = find_magic(file, off + 1);
		APPEND(starts.items, starts.count, (struct piece){.size = off});
	}
	/* It counts the starts that open. The whole file is the likeliest, so that comes first. */
	unsound = starts.count + 1;
	for (size_t count = starts.count; count > sound; count = sound + (unsound - sound) / 2)
		*(trial_of_stream(trial, file, &starts.items[count - 1], 1).opens ? &sound
										  : &unsound) =
			count;
	if (sound)
		APPEND(kept.items, kept.count, starts.items[sound - 1]);
	free(starts.items);
	return kept;
}

bool stream_has_events(const struct damaged_file *file)
{
	struct pieces packets = find_packets(file);
	bool has_events = file->size && !packets.count;

	for (size_t i = 0; i < packets.count; i++)
		has_events |= content_size(&packets.items[i]) > CTF_PACKET_HEADER_SIZE;
	free(packets.items);
	return has_events;
}
