#include "cli/trace/index.h"

#include <sys/stat.h>
#include <unistd.h>

#include "cli/base/allocate.h"
#include "cli/base/map.h"

/* A stint, and whose it is. */
struct claim {
	struct stint stint;
	size_t shortcut_idx;
};

static uint64_t checksum_of(const struct text *entry, const struct ctf_packet_header *packet)
{
	const size_t off = offsetof(struct index_entry, packet_off);

	return map_hash(packet, CTF_PACKET_HEADER_SIZE) ^
	       map_hash(entry->bytes + off, entry->length - off);
}

void index_seal(struct text *entry, const struct ctf_packet_header *packet)
{
	const uint64_t checksum = checksum_of(entry, packet);

	memcpy(entry->bytes, &checksum, sizeof(checksum));
}

/* An index file, as far as it has been read. */
struct entries {
	int fd;
	uint64_t off;
	uint64_t size;
	struct text bytes; /* of the last entry */
};

static bool read_more(struct entries *entries, uint64_t size)
{
	if (size > entries->size - entries->off ||
	    pread(entries->fd, text_room(&entries->bytes, size), size, (off_t)entries->off) !=
		    (ssize_t)size)
		return false;
	entries->bytes.length += size;
	entries->off += size;
	return true;
}

/* False unless the next entry is sound, and is this packet's. */
static bool read_entry(struct entries *entries, const struct ctf_packet_header *packet,
		       uint64_t packet_off, struct index_entry *entry)
{
	const uint64_t size = packet->content_bits / 8;
	uint64_t digest_size;

	entries->bytes.length = 0;
	if (!read_more(entries, sizeof(*entry)))
		return false;
	memcpy(entry, entries->bytes.bytes, sizeof(*entry));
	digest_size = entry->digest_size == INDEX_NO_DIGEST ? 0 : entry->digest_size;
	return entry->packet_off == packet_off && entry->stint_count < size &&
	       digest_size < 4 * size &&
	       read_more(entries, entry->stint_count * sizeof(struct stint) + digest_size) &&
	       entry->checksum == checksum_of(&entries->bytes, packet);
}

static void add_shortcut(struct route *route, struct shortcut shortcut,
			 const struct index_entry *entry, const char *bytes)
{
	bytes += sizeof(*entry);
	for (uint32_t i = 0; i < entry->stint_count; i++, bytes += sizeof(struct stint)) {
		struct claim claim = {.shortcut_idx = route->count};

		memcpy(&claim.stint, bytes, sizeof(claim.stint));
		APPEND(route->claims, route->claim_count, claim);
	}
	if (entry->digest_size != INDEX_NO_DIGEST) {
		shortcut.digest_size = entry->digest_size;
		shortcut.digest = memcpy(must(arena_alloc(&route->digests, entry->digest_size, 1)),
					 bytes, entry->digest_size);
	}
	APPEND(route->shortcuts, route->count, shortcut);
}

void route_add_file(struct route *route, const struct decoder *decoder, size_t file_idx, int fd,
		    int index_fd)
{
	struct entries entries = {.fd = index_fd};
	struct ctf_packet_header packet;
	struct cursor cursor = {0};
	struct stat status;

	if (index_fd >= 0 && !fstat(index_fd, &status))
		entries.size = status.st_size;
	for (uint64_t off = 0;
	     pread(fd, &packet, CTF_PACKET_HEADER_SIZE, (off_t)off) == CTF_PACKET_HEADER_SIZE &&
	     !cursor_check(&cursor, decoder, &packet);
	     off += packet.packet_bits / 8) {
		struct index_entry entry;
		int64_t begin_ns;

		decoder_time_ns(decoder, packet.begin_time, &begin_ns);
		if (begin_ns >= route->goal_ns)
			break;
		cursor_enter(&cursor, &packet);
		if (read_entry(&entries, &packet, off, &entry))
			add_shortcut(route,
				     (struct shortcut){file_idx, off, packet.end_time, NULL, 0},
				     &entry, entries.bytes.bytes);
		else if (packet.content_bits / 8 > CTF_PACKET_HEADER_SIZE)
			route->goal_ns = begin_ns; /* any thread may be in it */
	}
	text_fini(&entries.bytes);
}

static int compare_claims(const void *left, const void *right)
{
	const struct stint *a = &((const struct claim *)left)->stint;
	const struct stint *b = &((const struct claim *)right)->stint;

	if (a->thread != b->thread)
		return a->thread < b->thread ? -1 : 1;
	return (a->first_time > b->first_time) - (a->first_time < b->first_time);
}

void route_settle(struct route *route, const struct decoder *decoder)
{
	const struct claim *longest = NULL;

	if (route->claim_count)
		qsort(route->claims, route->claim_count, sizeof(*route->claims), compare_claims);
	for (size_t i = 0; i < route->claim_count; i++) {
		const struct claim *claim = &route->claims[i];
		const bool is_same = longest && longest->stint.thread == claim->stint.thread;

		if (is_same && claim->stint.first_time <= longest->stint.last_time &&
		    route->shortcuts[claim->shortcut_idx].file_idx !=
			    route->shortcuts[longest->shortcut_idx].file_idx) {
			route->shortcuts[claim->shortcut_idx].digest = NULL;
			route->shortcuts[longest->shortcut_idx].digest = NULL;
		}
		if (!is_same || claim->stint.last_time > longest->stint.last_time)
			longest = claim;
	}
	for (size_t i = 0; i < route->count; i++) {
		int64_t end_ns;

		decoder_time_ns(decoder, route->shortcuts[i].end_time, &end_ns);
		if (end_ns >= route->goal_ns)
			route->shortcuts[i].digest = NULL;
	}
}

static int compare_places(const void *left, const void *right)
{
	const struct shortcut *a = left, *b = right;

	if (a->file_idx != b->file_idx)
		return a->file_idx < b->file_idx ? -1 : 1;
	return (a->packet_off > b->packet_off) - (a->packet_off < b->packet_off);
}

const struct shortcut *route_find(const struct route *route, size_t file_idx, uint64_t packet_off)
{
	const struct shortcut wanted = {.file_idx = file_idx, .packet_off = packet_off};
	const struct shortcut *found = route->count
					       ? bsearch(&wanted, route->shortcuts, route->count,
							 sizeof(wanted), compare_places)
					       : NULL;

	return found && found->digest ? found : NULL;
}

void route_fini(struct route *route)
{
	free(route->shortcuts);
	free(route->claims);
	arena_fini(&route->digests);
	*route = (struct route){0};
}
