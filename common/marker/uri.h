/* A marker's format as its event's model URI: "printf:", then the text, percent-encoded. */
#ifndef COMMON_MARKER_URI_H
#define COMMON_MARKER_URI_H

#include "common/base/compiler.h"

/* A counter has this URI instead, and one field: the number that readers draw as a graph. */
#define MARKER_COUNTER_URI "counter:"

/* For free(). NULL without memory. */
char *marker_uri_encode(const char *text) MUST_CHECK;

/* `*text` is for free(). -ENOENT for NULL or another scheme, -EINVAL for a bad escape. */
int marker_uri_decode(const char *uri, char **text) MUST_CHECK;

#endif
