/* Whether a process descends from this one, which adopts the orphans below it. */
#ifndef CLI_RECORD_LINEAGE_H
#define CLI_RECORD_LINEAGE_H

#include <stdint.h>
#include <sys/types.h>

enum lineage {
	LINEAGE_DESCENDANT,
	LINEAGE_STRANGER,
	LINEAGE_UNKNOWN, /* /proc is absent, or shows another PID namespace */
};

enum lineage lineage_of(pid_t pid);

/* The number of a process's PID namespace. Where /proc does not tell, its ID stands in. */
uint32_t lineage_pid_namespace(pid_t pid);

#endif
