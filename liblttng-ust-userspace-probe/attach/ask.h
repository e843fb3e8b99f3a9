/* Asking a recorder which probes it wants, and where they are. */
#ifndef PROBE_ATTACH_ASK_H
#define PROBE_ATTACH_ASK_H

#include "binary/request.h"
#include "liblttng-ust-userspace-probe/attach/hooks.h"

/* The recorder's probes, as a list that is never freed. NULL if it has none or does not answer. */
struct attachment *ask_for_attachments(struct recorder *recorder);

/*
 * Has each recorder look its attachments, from `first` on, up in the object, and leaves what it
 * found in their `matches`. One that it leaves unanswered must be looked up here.
 */
void ask_for_matches(struct object *object, struct attachment *first);

/* False if the recorder did not get it. */
bool ask_to_tell(struct recorder *recorder, const char *problem);

/* For those of ask_for_attachments(), once they are detached. */
void ask_free_attachments(struct attachment *first);

#endif
