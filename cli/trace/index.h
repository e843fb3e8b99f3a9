/*
 * The index that lets a reader pass over packets: a file in .index for each stream file, with an
 * entry for each packet. doc/trace-format.md describes it.
 *
 * An entry holds the packet's digest, which is those of its events that matter to later ones, and
 * the stints of its threads. A digest may stand for its packet unless one of those threads also ran
 * on another CPU during its stint.
 */
#ifndef CLI_TRACE_INDEX_H
#define CLI_TRACE_INDEX_H

#include "cli/base/text.h"
#include "cli/trace/decoder.h"

#define INDEX_FOLDER ".index"

/* The size of a digest that would have been too large to be of use. */
#define INDEX_NO_DIGEST UINT32_MAX

struct stint {
	uint64_t thread; /* equal for equal threads */
	uint64_t first_time;
	uint64_t last_time;
};

/* The stints follow, and then the digest. */
struct index_entry {
	uint64_t checksum; /* of the rest, and of the packet's header */
	uint64_t packet_off;
	uint32_t stint_count;
	uint32_t digest_size;
};

/* `entry` holds a whole one, whose checksum this fills in. */
void index_seal(struct text *entry, const struct ctf_packet_header *packet);

/* A packet whose entry is sound. */
struct shortcut {
	size_t file_idx;
	uint64_t packet_off;
	uint64_t end_time;
	const unsigned char *digest; /* NULL if the packet itself must be read */
	uint32_t digest_size;
};

/* What can be passed over on the way to some time. Starts as zeros but for that time. */
struct route {
	int64_t goal_ns;
	struct shortcut *shortcuts; /* in the order of files and offsets */
	size_t count;
	struct claim *claims;
	size_t claim_count;
	struct arena digests;
};

/* Adds each file of the trace in turn, with rising numbers. `index_fd` may be -1. */
void route_add_file(struct route *route, const struct decoder *decoder, size_t file_idx, int fd,
		    int index_fd);

/* Once all the files are in: drops the digests that cannot stand for their packets. */
void route_settle(struct route *route, const struct decoder *decoder);

/* NULL if the packet must be read. */
const struct shortcut *route_find(const struct route *route, size_t file_idx, uint64_t packet_off);
void route_fini(struct route *route);

#endif
