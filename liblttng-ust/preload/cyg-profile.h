/* The hooks that -finstrument-functions calls. Their `ip` context is the function's address. */
#ifndef LIBLTTNG_UST_PRELOAD_CYG_PROFILE_H
#define LIBLTTNG_UST_PRELOAD_CYG_PROFILE_H

#include "liblttng-ust/events/builtin.h"

#define LOGLEVEL_DEBUG_FUNCTION 12

EXPORT void __cyg_profile_func_enter(void *function, void *call_site);
EXPORT void __cyg_profile_func_exit(void *function, void *call_site);

#endif
