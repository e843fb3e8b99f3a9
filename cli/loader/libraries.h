/* Making a program load our libraries, and the helpers that are asked for. */
#ifndef CLI_LOADER_LIBRARIES_H
#define CLI_LOADER_LIBRARIES_H

#include "cli/base/words.h"

/* The folder of the libraries that this process runs on, for free(). */
char *libraries_folder(void);

enum libraries_use {
	LIBRARIES_FOR_LISTING,
	LIBRARIES_FOR_RECORDING,
	LIBRARIES_FOR_PROBES,
};

/*
 * Sets the loader's variables in the environment. `helpers` are names of files in the folder.
 * Prints the cause on failure.
 */
bool libraries_arrange(const char *program, const char *folder, const struct words *helpers,
		       enum libraries_use use);

#endif
