/* What the tracer needs to know of plugins. */
#ifndef LIBLTTNG_UST_COMMON_PLUGIN_H
#define LIBLTTNG_UST_COMMON_PLUGIN_H

#include "common/base/compiler.h"

typedef int (*getcpu_function)(void);

/* Loads the getcpu plugin, and sets the one function to call when any plugin takes effect. */
EXPORT void lttng_ust_plugins_watch(void (*changed)(void));

/* NULL without an override. */
EXPORT getcpu_function lttng_ust_getcpu_function(void);

#endif
