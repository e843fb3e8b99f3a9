/* A second provider of the program's event, which sends its call site through the dispatcher. */
typedef int race_work(void);

#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#include "race-tp.h"
