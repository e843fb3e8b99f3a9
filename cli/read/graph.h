/* A libbabeltrace2 graph that decodes each stream of some traces, on demand. */
#ifndef CLI_READ_GRAPH_H
#define CLI_READ_GRAPH_H

#include <babeltrace2/babeltrace.h>

#include "cli/util.h"

struct graph;

/* On failure it says why and returns NULL. `path` names the whole in messages. */
struct graph *graph_open(const char *path, const struct words *folders);
void graph_close(struct graph *graph);

size_t graph_stream_count(const struct graph *graph);

/*
 * The stream's next message, valid until the next call for that stream, or NULL at its end.
 * A damaged stream ends early, and the others go on.
 */
const bt_message *graph_next(struct graph *graph, size_t stream_idx);

/* Ends a stream whose messages make no sense. */
void graph_reject(struct graph *graph, size_t stream_idx, const char *cause);

/* Says which streams ended early, and why. False if any did. */
bool graph_report_damage(const struct graph *graph);

#endif
