#include "cli/record/cap.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/record/trace-file.h"
#include "cli/trace/files.h"
#include "cli/trace/index.h"
#include "cli/trace/names.h"
#include "cli/trace/state.h"

/* Open parts are closed once they have grown by this share of the cap. */
#define OPEN_SHARE 10

/* For the small hidden files, a stream's mark, and what the folders grow by unseen. */
#define SPARE_SIZE (8 * 4096)

void cap_init(struct cap *cap, int folder_fd, uint64_t limit)
{
	*cap = (struct cap){.limit = limit, .folder_fd = folder_fd};
	CDS_INIT_LIST_HEAD(&cap->parts);
}

struct cap_part *cap_add_part(struct cap *cap, uint32_t cpu)
{
	struct cap_part *part = must(calloc(1, sizeof(*part)));

	part->cpu = cpu;
	snprintf(part->name, sizeof(part->name), STREAM_FILE_PREFIX "%hu_%llu", (uint16_t)cpu,
		 cap->part_count++ % 10000000000000ULL);
	cds_list_add_tail(&part->link, &cap->parts);
	return part;
}

void cap_resize(struct cap *cap, struct cap_part *part, uint64_t disk_size)
{
	if (disk_size > part->disk_size)
		cap->growth += disk_size - part->disk_size;
	cap->disk_size += disk_size - part->disk_size;
	part->disk_size = disk_size;
}

bool cap_wants_new_parts(const struct cap *cap)
{
	return cap->limit && cap->growth >= cap->limit / OPEN_SHARE;
}

static uint64_t size_of_the_rest(const struct cap *cap)
{
	static const char *const names[] = {".", INDEX_FOLDER, NAMES_FILE};
	uint64_t size = cap->metadata_disk_size + SPARE_SIZE;
	struct stat status;

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (!fstatat(cap->folder_fd, names[i], &status, 0))
			size += disk_size(status.st_size);
	}
	return size;
}

/* An empty packet that tells readers from when on the trace is whole. */
static bool marks_the_cut(const struct cap *cap, const struct cap_part *part)
{
	return cap->has_removed && part->cpu == cap->cut_cpu && !part->event_count &&
	       part->end_time == cap->cut_time;
}

struct cap_part *cap_choose(struct cap *cap)
{
	struct cap_part *part, *earliest = NULL;

	if (cap->disk_size + size_of_the_rest(cap) <= cap->limit)
		return NULL;
	cds_list_for_each_entry (part, &cap->parts, link) {
		if (!part->is_open && !marks_the_cut(cap, part) &&
		    (!earliest || part->end_time < earliest->end_time))
			earliest = part;
	}
	cap->was_exceeded |= !earliest;
	return earliest;
}

void cap_remove(struct cap *cap, struct cap_part *part)
{
	char *index = format(INDEX_FOLDER "/%s", part->name);

	if (!cap->has_removed)
		trace_state_add(cap->folder_fd, TRACE_CAPPED);
	cap->has_removed = true;
	unlinkat(cap->folder_fd, part->name, 0);
	unlinkat(cap->folder_fd, index, 0);
	if (part->end_time > cap->cut_time) {
		cap->cut_time = part->end_time;
		cap->cut_cpu = part->cpu;
	}
	cap->disk_size -= part->disk_size;
	cap->removed_events += part->event_count;
	cds_list_del(&part->link);
	free(index);
	free(part);
}
