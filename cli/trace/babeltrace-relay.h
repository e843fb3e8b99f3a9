/* Asking lttng-relayd for its live sessions. */
#ifndef CLI_TRACE_BABELTRACE_RELAY_H
#define CLI_TRACE_BABELTRACE_RELAY_H

#include <babeltrace2/babeltrace.h>

/*
 * Takes net://RELAY[:PORT], followed by /host/HOST/SESSION, by /SESSION, or by nothing if there is
 * only one. Returns the first form, for free(); or NULL, after saying what the relay has.
 */
char *relay_find_session(const bt_component_class_source *class, const char *address);

#endif
