/* liblttng-ust-cyg-profile-fast: the least that lets a reader rebuild the call stack. */
#include "liblttng-ust/preload/cyg-profile.h"

BUILTIN_EVENT_AT(func_entry, "lttng_ust_cyg_profile_fast:func_entry", LOGLEVEL_DEBUG_FUNCTION,
		 FIELD_ADDRESS("addr"));
BUILTIN_EVENT_AT(func_exit, "lttng_ust_cyg_profile_fast:func_exit", LOGLEVEL_DEBUG_FUNCTION);

void __cyg_profile_func_enter(void *function, void *call_site)
{
	(void)call_site;
	builtin_emit(&func_entry, function, &function, sizeof(function));
}

void __cyg_profile_func_exit(void *function, void *call_site)
{
	(void)call_site;
	builtin_emit(&func_exit, function, NULL, 0);
}

__attribute__((constructor)) static void init(void)
{
	BUILTIN_REGISTER(&func_entry, &func_exit);
}
