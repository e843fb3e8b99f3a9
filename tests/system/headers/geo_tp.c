/* The probes of geo_tp.h, after a header that has the long names and creates nothing. */
#include "fields_tp.h"

#define TRACEPOINT_CREATE_PROBES
#include "geo_tp.h"
