/* The source for a trace that the recorder wrote, through our own decoder. */
#ifndef CLI_TRACE_NATIVE_H
#define CLI_TRACE_NATIVE_H

#include "cli/trace/source.h"

/* NULL, with no message, if the folder has no index or its metadata is not the recorder's. */
struct source *native_open(const char *folder, struct catalog *catalog);

#endif
