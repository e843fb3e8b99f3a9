/* The files of a trace that the recorder wrote. */
#ifndef CLI_TRACE_FILES_H
#define CLI_TRACE_FILES_H

#include <stdint.h>

#include "cli/base/map.h"
#include "cli/base/words.h"

#define STREAM_FILE_PREFIX "channel0_"

struct stream_file {
	char *path;
	uint64_t instance_id; /* of its stream, which may have several files */
	uint64_t first_seq;
	uint64_t size; /* when it was last seen */
	char *damage;  /* the first that was found, or NULL */
};

/* Starts as zeros but for the folder, which it takes over. */
struct stream_files {
	char *folder;
	struct stream_file *items;
	size_t count;
	struct stream_file *rejects; /* whose first packet is not this trace's */
	size_t reject_count;
	struct map seen;
};

/* Adds the files that are new, ordered by stream and then by time. */
void stream_files_scan(struct stream_files *files, const unsigned char uuid[16]);

/* The text of the metadata, for free(). NULL if it cannot be read, or is no text. */
char *stream_files_metadata(const struct stream_files *files);

/* Whether a recorder is still writing them. */
bool stream_files_are_growing(const struct stream_files *files);

/* Names the damaged files and the stray ones. False if any is damaged. */
bool stream_files_report(const struct stream_files *files);
void stream_files_fini(struct stream_files *files);

#endif
