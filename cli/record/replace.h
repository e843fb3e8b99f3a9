/* Putting an earlier trace aside, and removing it once the new recording has begun. */
#ifndef CLI_RECORD_REPLACE_H
#define CLI_RECORD_REPLACE_H

#include "cli/base/words.h"

/* Starts as zeros, which stand for nothing to replace. */
struct replacement {
	const char *folder;
	char *aside; /* a hidden folder in it */
	struct words names;
	int lock_fd; /* on the earlier metadata, if positive */
};

/*
 * Clears the folder for a recording. Changes nothing, and prints the cause, if it holds more than a
 * finished recording, or anything visible without `is_forced`.
 */
bool replacement_begin(struct replacement *replacement, const char *folder, bool is_forced);

/* Removes the earlier trace, or with `is_undone` puts it back. */
void replacement_end(struct replacement *replacement, bool is_undone);

#endif
