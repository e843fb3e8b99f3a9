/* The enum whose value precedes an application context's, and selects its type. */
#ifndef COMMON_WIRE_DYNAMIC_H
#define COMMON_WIRE_DYNAMIC_H

#include <lttng/ust-schema.h>

/* Each label is an underscore, then the name of the choice at the same index. */
extern const struct lttng_ust_schema_field wire_dynamic_tag;

#endif
