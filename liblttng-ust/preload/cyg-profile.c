/* liblttng-ust-cyg-profile: function entries and exits that each stand alone. */
#include "liblttng-ust/preload/cyg-profile.h"

#define CALL_FIELDS FIELD_ADDRESS("addr"), FIELD_ADDRESS("call_site")

BUILTIN_EVENT_AT(func_entry, "lttng_ust_cyg_profile:func_entry", LOGLEVEL_DEBUG_FUNCTION,
		 CALL_FIELDS);
BUILTIN_EVENT_AT(func_exit, "lttng_ust_cyg_profile:func_exit", LOGLEVEL_DEBUG_FUNCTION,
		 CALL_FIELDS);

void __cyg_profile_func_enter(void *function, void *call_site)
{
	const void *fields[] = {function, call_site};

	builtin_emit(&func_entry, function, fields, sizeof(fields));
}

void __cyg_profile_func_exit(void *function, void *call_site)
{
	const void *fields[] = {function, call_site};

	builtin_emit(&func_exit, function, fields, sizeof(fields));
}

__attribute__((constructor)) static void init(void)
{
	BUILTIN_REGISTER(&func_entry, &func_exit);
}
