/* Trying parts of a trace on the reader, in a temporary folder. */
#ifndef CLI_REPAIR_TRIAL_H
#define CLI_REPAIR_TRIAL_H

#include "cli/repair/file.h"
#include "cli/trace/babeltrace-verify.h"

struct trial {
	char *folder;
	/* A trial could not be made, and that has been said. No later verdict may be acted on. */
	bool has_failed;
};

bool trial_init(struct trial *trial);
void trial_fini(struct trial *trial);

/* Tries pieces of the metadata with no stream. They stay for the trials of streams. */
struct verdict trial_of_metadata(struct trial *trial, const struct damaged_file *file,
				 const struct piece *pieces, size_t count);
struct verdict trial_of_stream(struct trial *trial, const struct damaged_file *file,
			       const struct piece *pieces, size_t count);

#endif
