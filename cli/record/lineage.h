/* Whether a process descends from this one, which adopts the orphans below it. */
#ifndef CLI_RECORD_LINEAGE_H
#define CLI_RECORD_LINEAGE_H

#include <sys/types.h>

enum lineage {
	LINEAGE_DESCENDANT,
	LINEAGE_STRANGER,
	LINEAGE_UNKNOWN, /* /proc is absent, or shows another PID namespace */
};

enum lineage lineage_of(pid_t pid);

#endif
