/* Finding the declarations that a damaged metadata file still holds. */
#ifndef CLI_REPAIR_METADATA_H
#define CLI_REPAIR_METADATA_H

#include "cli/base/text.h"
#include "cli/repair/trial.h"

struct salvaged_metadata {
	struct text text; /* plain, whatever the file's form; empty if nothing is of use */
	bool is_changed;
};

/* Leaves the result in the trial, too. */
struct salvaged_metadata metadata_salvage(struct trial *trial, const struct damaged_file *file);

#endif
