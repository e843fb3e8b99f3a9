/* Log levels, as people type them. */
#ifndef CLI_BASE_LEVEL_H
#define CLI_BASE_LEVEL_H

#include <stdbool.h>

/* A name or a number, of which the lowest is the most severe. On failure it says why. */
bool level_parse(const char *text, int *parsed);

#endif
