/* --force: putting an earlier trace aside, and removing it once the new recording has begun. */
#ifndef CLI_RECORD_REPLACE_H
#define CLI_RECORD_REPLACE_H

#include "cli/base/words.h"

/* Starts as zeros, which stand for nothing to replace. */
struct replacement {
	const char *folder;
	char *aside; /* a hidden folder in it */
	struct words names;
};

/* Changes nothing, and prints the cause, if the folder holds more than a finished recording. */
bool replacement_begin(struct replacement *replacement, const char *folder);

/* Removes the earlier trace, or with `is_undone` puts it back. */
void replacement_end(struct replacement *replacement, bool is_undone);

#endif
