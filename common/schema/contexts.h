/* The contexts that exist, and the fields that they add to events. */
#ifndef COMMON_SCHEMA_CONTEXTS_H
#define COMMON_SCHEMA_CONTEXTS_H

#include <stdbool.h>

#include <lttng/ust-schema.h>

#include "common/base/arena.h"

#define CHANNEL_MAX_CONTEXTS 64
#define CONTEXT_PROCNAME_SIZE 17
#define CONTEXT_APP_PREFIX "$app."

enum context_id {
	CONTEXT_VPID,
	CONTEXT_VTID,
	CONTEXT_PTHREAD_ID,
	CONTEXT_PROCNAME,
	CONTEXT_IP,
	CONTEXT_CPU_ID,
	CONTEXT_VUID,
	CONTEXT_VEUID,
	CONTEXT_VSUID,
	CONTEXT_VGID,
	CONTEXT_VEGID,
	CONTEXT_VSGID,
	CONTEXT_CGROUP_NS,
	CONTEXT_IPC_NS,
	CONTEXT_MNT_NS,
	CONTEXT_NET_NS,
	CONTEXT_PID_NS,
	CONTEXT_TIME_NS,
	CONTEXT_USER_NS,
	CONTEXT_UTS_NS,
	CONTEXT_COUNT,
};

/* Perf counters and an application's own contexts come besides these. */
extern const struct lttng_ust_schema_field context_fields[CONTEXT_COUNT];

/* CONTEXT_COUNT if there is none of this name. */
enum context_id context_find(const char *name);

/* Whether it is `$app.PROVIDER:NAME`, in characters that every daemon can put in a trace. */
bool context_is_app_name(const char *name);

/* Turns a context's name into its field's: `$app.p:n` becomes `_app_p_n`. */
void context_name_to_field(char *name);

/* Copies of the contexts under their fields' names, or NULL if they cannot share a trace. */
const struct lttng_ust_schema_field *
contexts_as_fields(struct arena *arena, const struct lttng_ust_schema_field *contexts,
		   uint32_t count);

#endif
