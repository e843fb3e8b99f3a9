/* Finding the recorder of a process whose environment does not name one. */
#ifndef LIBLTTNG_UST_CONTROL_DISCOVERY_H
#define LIBLTTNG_UST_CONTROL_DISCOVERY_H

#include "common/wire/discovery.h"

/* Tries the address of each ancestor that may be a recorder, nearest first, until one is joined. */
bool discovery_search(bool (*join)(const char *address));

#endif
