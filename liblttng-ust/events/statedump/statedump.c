/* The lttng_ust_statedump events. */
#include "liblttng-ust/events/statedump/statedump.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/prctl.h>

#include "common/schema/bookkeeping.h"
#include "common/schema/contexts.h"
#include "liblttng-ust/events/statedump/libraries.h"

BUILTIN_EVENT(start, STATEDUMP_PREFIX "start");
BUILTIN_EVENT(bin_info, STATEDUMP_PREFIX "bin_info", OBJECT_FIRST_FIELDS, FIELD_STRING("path"),
	      FIELD_UNSIGNED("is_pic", uint8_t), OBJECT_LAST_FIELDS);
BUILTIN_EVENT(build_id, STATEDUMP_PREFIX "build_id", OBJECT_BUILD_ID_FIELDS);
BUILTIN_EVENT(debug_link, STATEDUMP_PREFIX "debug_link", OBJECT_DEBUG_LINK_FIELDS);
BUILTIN_EVENT(procname, STATEDUMP_PREFIX "procname",
	      {.name = "procname",
	       .kind = LTTNG_UST_KIND_ARRAY,
	       .size = 1,
	       .count = CONTEXT_PROCNAME_SIZE,
	       .flags = LTTNG_UST_FLAG_TEXT | LTTNG_UST_FLAG_SIGNED});
BUILTIN_EVENT(end, STATEDUMP_PREFIX "end");

static const struct object_events object_events = {&bin_info, true, &build_id, &debug_link};

static bool with_objects;
static bool with_procname;
static char
	first_name[CONTEXT_PROCNAME_SIZE]; /* read early: a dump may run on the listener's thread */

void statedump_init(void)
{
	with_objects = !secure_getenv("LTTNG_UST_WITHOUT_BADDR_STATEDUMP");
	with_procname = !secure_getenv("LTTNG_UST_WITHOUT_PROCNAME_STATEDUMP");
	prctl(PR_GET_NAME, first_name);
	BUILTIN_REGISTER(&start, &bin_info, &build_id, &debug_link, &procname, &end);
	libraries_init();
}

static void emit(void (*dump_objects)(const struct object_events *events))
{
	int saved_errno = errno;

	builtin_emit(&start, BUILTIN_CALLER, NULL, 0);
	if (with_procname)
		builtin_emit(&procname, BUILTIN_CALLER, first_name, sizeof(first_name));
	if (with_objects)
		dump_objects(&object_events);
	builtin_emit(&end, BUILTIN_CALLER, NULL, 0);
	errno = saved_errno;
}

void statedump_emit(void)
{
	emit(libraries_dump);
}

void statedump_emit_inherited(void)
{
	emit(libraries_dump_inherited);
}
