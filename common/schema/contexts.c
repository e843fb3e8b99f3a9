#include "common/schema/contexts.h"

#include <string.h>

#include "common/ctf/names.h"
#include "common/schema/dynamic.h"
#include "common/schema/schema.h"

const struct lttng_ust_schema_field context_fields[] = {
	[CONTEXT_VPID] = {.name = "vpid", .size = 4, .flags = LTTNG_UST_FLAG_SIGNED},
	[CONTEXT_VTID] = {.name = "vtid", .size = 4, .flags = LTTNG_UST_FLAG_SIGNED},
	[CONTEXT_PTHREAD_ID] = {.name = "pthread_id", .size = 8},
	[CONTEXT_PROCNAME] = {.name = "procname",
			      .kind = LTTNG_UST_KIND_ARRAY,
			      .size = 1,
			      .flags = LTTNG_UST_FLAG_SIGNED | LTTNG_UST_FLAG_TEXT,
			      .count = CONTEXT_PROCNAME_SIZE},
	[CONTEXT_IP] = {.name = "ip", .size = 8, .flags = LTTNG_UST_FLAG_HEX},
	[CONTEXT_CPU_ID] = {.name = "cpu_id", .size = 4, .flags = LTTNG_UST_FLAG_SIGNED},
	[CONTEXT_VUID] = {.name = "vuid", .size = 4},
	[CONTEXT_VEUID] = {.name = "veuid", .size = 4},
	[CONTEXT_VSUID] = {.name = "vsuid", .size = 4},
	[CONTEXT_VGID] = {.name = "vgid", .size = 4},
	[CONTEXT_VEGID] = {.name = "vegid", .size = 4},
	[CONTEXT_VSGID] = {.name = "vsgid", .size = 4},
	[CONTEXT_CGROUP_NS] = {.name = "cgroup_ns", .size = 8},
	[CONTEXT_IPC_NS] = {.name = "ipc_ns", .size = 8},
	[CONTEXT_MNT_NS] = {.name = "mnt_ns", .size = 8},
	[CONTEXT_NET_NS] = {.name = "net_ns", .size = 8},
	[CONTEXT_PID_NS] = {.name = "pid_ns", .size = 8},
	[CONTEXT_TIME_NS] = {.name = "time_ns", .size = 8},
	[CONTEXT_USER_NS] = {.name = "user_ns", .size = 8},
	[CONTEXT_UTS_NS] = {.name = "uts_ns", .size = 8},
};

enum context_id context_find(const char *name)
{
	enum context_id id = 0;

	while (id < CONTEXT_COUNT && strcmp(name, context_fields[id].name) != 0)
		id++;
	return id;
}

bool context_is_app_name(const char *name)
{
	if (strncmp(name, CONTEXT_APP_PREFIX, strlen(CONTEXT_APP_PREFIX)) != 0)
		return false;
	while (*++name && (ctf_is_word_character(*name) || strchr("$.:", *name)))
		continue;
	return !*name;
}

void context_name_to_field(char *name)
{
	for (; *name; name++) {
		if (!ctf_is_word_character(*name))
			*name = '_';
	}
}

static const char *field_name(struct arena *arena, const char *context, const char *suffix)
{
	char *name = context ? arena_alloc(arena, strlen(context) + strlen(suffix) + 1, 1) : NULL;

	if (name) {
		stpcpy(stpcpy(name, context), suffix);
		context_name_to_field(name);
	}
	return name;
}

const struct lttng_ust_schema_field *
contexts_as_fields(struct arena *arena, const struct lttng_ust_schema_field *contexts,
		   uint32_t count)
{
	/* The second and third parts hold what is checked: two integers for each dynamic one. */
	struct lttng_ust_schema_field *fields =
		count <= LTTNG_UST_MAX_FIELDS / 2 ? arena_alloc(arena, count, 3 * sizeof(*fields))
						  : NULL;
	uint32_t end = count;

	if (!fields)
		return NULL;
	for (uint32_t i = 0; i < count; i++) {
		fields[i] = contexts[i];
		fields[i].name = field_name(arena, contexts[i].name, "");
		if (fields[i].kind != LTTNG_UST_KIND_DYNAMIC) {
			fields[end++] = fields[i];
			continue;
		}
		fields[end++] = (struct lttng_ust_schema_field){.name = fields[i].name, .size = 1};
		fields[end++] = (struct lttng_ust_schema_field){
			.name = field_name(arena, contexts[i].name, DYNAMIC_TAG_SUFFIX), .size = 1};
	}
	return schema_check(&(struct lttng_ust_schema_event){
		       .name = "contexts", .fields = fields + count, .field_count = end - count})
		       ? NULL
		       : fields;
}
