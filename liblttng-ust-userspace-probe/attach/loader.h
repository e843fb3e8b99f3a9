/* What the dynamic loader tells debuggers, for all of its namespaces. */
#ifndef PROBE_ATTACH_LOADER_H
#define PROBE_ATTACH_LOADER_H

#include <link.h>
#include <stdbool.h>

/* The empty function that it calls whenever its lists change. */
uintptr_t loader_hook(void);

/* Whether any namespace is in this state: RT_ADD or RT_DELETE. */
bool loader_is_in(int state);

/* Visits each object that has a file. The main program's name is empty. */
void loader_visit(void (*visit)(const struct dl_phdr_info *object));

/* Has unwinders find our code. Only for a constructor, when no other thread can be loading. */
void loader_wrap_lookups(void);

#endif
