/* Keeps attachments in force, in the objects loaded now and later. Safe from any thread. */
#ifndef PROBE_ATTACH_ENGINE_H
#define PROBE_ATTACH_ENGINE_H

#include "liblttng-ust-userspace-probe/attach/hooks.h"
#include "binary/match.h"

/* Adds a list of attachments, which must stay in place. Each one's `error` tells of refusals. */
void engine_attach(struct attachment *first);

void engine_detach(struct attachment *attachment);

/* Detaches all that a recorder asked for, and returns them as a list. */
struct attachment *engine_detach_recorder(const struct recorder *recorder);

/* If nothing is attached, also takes out our own hooks, the relays and the handler of traps. */
void engine_withdraw(void);

/* Looks through the loaded objects for names close to the specification's. */
void engine_find_near(const struct probe_spec *spec, struct probe_near *near);

#endif
