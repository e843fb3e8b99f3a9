/* Registering the markers of an executable or a shared object. */
#ifndef LIBLTTNG_UST_EVENTS_MARKER_MODULE_H
#define LIBLTTNG_UST_EVENTS_MARKER_MODULE_H

#include <stdbool.h>

#include <lttng/marker/abi.h>

/* Gives a module the tracer's functions. True if it has started, and so will not ask by itself. */
bool markers_offer(struct lttng_ust__markers *markers);

/* Loads the modules that came before the tracer, and lets later ones reach it. */
void markers_discover(void);

/* The `record_texts` of a module. */
void marker_emit_texts(const struct lttng_ust__marker *marker, const char *kinds, ...);

#endif
