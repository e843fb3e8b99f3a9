/*
 * The accounts of a trace with --max-size. Its streams come in parts, a file each. From time to
 * time all parts are closed, and when room is needed, the closed one that ends earliest is removed.
 */
#ifndef CLI_RECORD_CAP_H
#define CLI_RECORD_CAP_H

#include <stdbool.h>
#include <stdint.h>
#include <urcu/list.h>

/* A packet may take this share of the cap at most. */
#define CAP_PACKET_SHARE 8

struct cap_part {
	struct cds_list_head link;
	char name[32];
	uint32_t cpu;
	uint64_t disk_size; /* with its index and its twin */
	/* The writer keeps these up to date. */
	bool is_open;
	uint64_t size;
	uint64_t event_count;
	uint64_t begin_time;
	uint64_t end_time;
};

/* One thread at a time may use it. */
struct cap {
	uint64_t limit; /* or 0 for none */
	int folder_fd;
	struct cds_list_head parts;
	uint64_t part_count; /* that have been made */
	uint64_t disk_size;  /* of all parts */
	uint64_t growth;     /* of that, since the parts were closed */
	uint64_t metadata_disk_size;
	uint64_t cut_time; /* the latest end of what was removed */
	uint32_t cut_cpu;  /* whose stream that was */
	uint64_t removed_events;
	bool has_removed;
	bool was_exceeded;
};

void cap_init(struct cap *cap, int folder_fd, uint64_t limit);
struct cap_part *cap_add_part(struct cap *cap, uint32_t cpu);
void cap_resize(struct cap *cap, struct cap_part *part, uint64_t disk_size);

/* Whether the open parts have grown enough to be closed. The caller then clears `growth`. */
bool cap_wants_new_parts(const struct cap *cap);

/* The part that must go next; NULL if there is room, or none may. */
struct cap_part *cap_choose(struct cap *cap);
void cap_remove(struct cap *cap, struct cap_part *part);

#endif
