/* Making the command load our libraries, and the helpers that the options ask for. */
#ifndef CLI_RECORD_LIBRARIES_H
#define CLI_RECORD_LIBRARIES_H

#include "cli/record/options.h"

/* The folder of the liblttng-ust-ctl that this process runs on, for free(). */
char *libraries_folder(void);

/* Sets the loader's variables in the environment. Prints the cause on failure. */
bool libraries_arrange(struct options *options, const char *folder);

#endif
