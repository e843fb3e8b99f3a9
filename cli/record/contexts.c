#include "cli/record/contexts.h"

#include <ctype.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "cli/message.h"
#include "cli/util.h"

#define INTEGER(bytes, how) .kind = LTTNG_UST_KIND_INTEGER, .size = (bytes), .flags = (how)
#define PERF_PREFIX "perf:thread:"
#define APP_PREFIX "$app."

static const struct builtin {
	enum lttng_ust_abi_context_type type;
	struct lttng_ust_schema_field field;
} builtins[] = {
	{LTTNG_UST_ABI_CONTEXT_VPID, {.name = "vpid", INTEGER(4, LTTNG_UST_FLAG_SIGNED)}},
	{LTTNG_UST_ABI_CONTEXT_VTID, {.name = "vtid", INTEGER(4, LTTNG_UST_FLAG_SIGNED)}},
	{LTTNG_UST_ABI_CONTEXT_PTHREAD_ID, {.name = "pthread_id", INTEGER(sizeof(long), 0)}},
	{LTTNG_UST_ABI_CONTEXT_PROCNAME,
	 {.name = "procname",
	  .kind = LTTNG_UST_KIND_ARRAY,
	  .size = 1,
	  .flags = LTTNG_UST_FLAG_TEXT,
	  .count = 17}},
	{LTTNG_UST_ABI_CONTEXT_IP, {.name = "ip", INTEGER(sizeof(void *), LTTNG_UST_FLAG_HEX)}},
	{LTTNG_UST_ABI_CONTEXT_CGROUP_NS, {.name = "cgroup_ns", INTEGER(8, 0)}},
	{LTTNG_UST_ABI_CONTEXT_IPC_NS, {.name = "ipc_ns", INTEGER(8, 0)}},
	{LTTNG_UST_ABI_CONTEXT_MNT_NS, {.name = "mnt_ns", INTEGER(8, 0)}},
	{LTTNG_UST_ABI_CONTEXT_NET_NS, {.name = "net_ns", INTEGER(8, 0)}},
	{LTTNG_UST_ABI_CONTEXT_PID_NS, {.name = "pid_ns", INTEGER(8, 0)}},
	{LTTNG_UST_ABI_CONTEXT_TIME_NS, {.name = "time_ns", INTEGER(8, 0)}},
	{LTTNG_UST_ABI_CONTEXT_USER_NS, {.name = "user_ns", INTEGER(8, 0)}},
	{LTTNG_UST_ABI_CONTEXT_UTS_NS, {.name = "uts_ns", INTEGER(8, 0)}},
	{LTTNG_UST_ABI_CONTEXT_VUID, {.name = "vuid", INTEGER(4, 0)}},
	{LTTNG_UST_ABI_CONTEXT_VEUID, {.name = "veuid", INTEGER(4, 0)}},
	{LTTNG_UST_ABI_CONTEXT_VSUID, {.name = "vsuid", INTEGER(4, 0)}},
	{LTTNG_UST_ABI_CONTEXT_VGID, {.name = "vgid", INTEGER(4, 0)}},
	{LTTNG_UST_ABI_CONTEXT_VEGID, {.name = "vegid", INTEGER(4, 0)}},
	{LTTNG_UST_ABI_CONTEXT_VSGID, {.name = "vsgid", INTEGER(4, 0)}},
};

#define HARDWARE(name) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##name
#define SOFTWARE(name) PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##name

static const struct counter {
	const char *name;
	uint32_t type;
	uint64_t config;
} counters[] = {
	{"cpu-cycles", HARDWARE(CPU_CYCLES)},
	{"cycles", HARDWARE(CPU_CYCLES)},
	{"stalled-cycles-frontend", HARDWARE(STALLED_CYCLES_FRONTEND)},
	{"idle-cycles-frontend", HARDWARE(STALLED_CYCLES_FRONTEND)},
	{"stalled-cycles-backend", HARDWARE(STALLED_CYCLES_BACKEND)},
	{"idle-cycles-backend", HARDWARE(STALLED_CYCLES_BACKEND)},
	{"instructions", HARDWARE(INSTRUCTIONS)},
	{"cache-references", HARDWARE(CACHE_REFERENCES)},
	{"cache-misses", HARDWARE(CACHE_MISSES)},
	{"branch-instructions", HARDWARE(BRANCH_INSTRUCTIONS)},
	{"branches", HARDWARE(BRANCH_INSTRUCTIONS)},
	{"branch-misses", HARDWARE(BRANCH_MISSES)},
	{"bus-cycles", HARDWARE(BUS_CYCLES)},
	{"cpu-clock", SOFTWARE(CPU_CLOCK)},
	{"task-clock", SOFTWARE(TASK_CLOCK)},
	{"page-fault", SOFTWARE(PAGE_FAULTS)},
	{"page-faults", SOFTWARE(PAGE_FAULTS)},
	{"faults", SOFTWARE(PAGE_FAULTS)},
	{"major-faults", SOFTWARE(PAGE_FAULTS_MAJ)},
	{"minor-faults", SOFTWARE(PAGE_FAULTS_MIN)},
	{"context-switches", SOFTWARE(CONTEXT_SWITCHES)},
	{"cs", SOFTWARE(CONTEXT_SWITCHES)},
	{"cpu-migrations", SOFTWARE(CPU_MIGRATIONS)},
	{"migrations", SOFTWARE(CPU_MIGRATIONS)},
	{"alignment-faults", SOFTWARE(ALIGNMENT_FAULTS)},
	{"emulation-faults", SOFTWARE(EMULATION_FAULTS)},
};

bool contexts_have(const struct contexts *contexts, const char *field_name)
{
	for (size_t i = 0; i < contexts->count; i++) {
		if (!strcmp(contexts->fields[i].name, field_name))
			return true;
	}
	return false;
}

static bool append(struct contexts *contexts, const struct lttng_ust_context_attr *request,
		   struct lttng_ust_schema_field field)
{
	if (contexts_have(contexts, field.name))
		return true;
	if (contexts->count == MAX_CONTEXTS) {
		cli_message("more than %d contexts", MAX_CONTEXTS);
		return false;
	}
	field.name = must(strdup(field.name));
	contexts->requests[contexts->count] = *request;
	contexts->fields[contexts->count++] = field;
	return true;
}

/* CACHE-ACCESS, such as LLC-load-misses. Both tables are in the order of the kernel's numbers. */
static bool find_cache_counter(const char *name, struct lttng_ust_abi_perf_counter_ctx *counter)
{
	static const char *const caches[] = {"L1-dcache-", "L1-icache-", "LLC-",
					     "dTLB-",      "iTLB-",      "branch-"};
	static const char *const accesses[] = {"loads",        "load-misses", "stores",
					       "store-misses", "prefetches",  "prefetch-misses"};

	for (size_t cache = 0; cache < COUNT(caches); cache++) {
		const char *rest = after_prefix(name, caches[cache]);

		for (size_t access = 0; rest && access < COUNT(accesses); access++) {
			if (!strcasecmp(rest, accesses[access])) {
				counter->type = PERF_TYPE_HW_CACHE;
				counter->config = cache | access / 2 << 8 | access % 2 << 16;
				return true;
			}
		}
	}
	return false;
}

static bool find_counter(const char *name, struct lttng_ust_abi_perf_counter_ctx *counter)
{
	const char *raw = after_prefix(name, "raw:r");
	char *end;

	if (raw) {
		counter->type = PERF_TYPE_RAW;
		counter->config = strtoull(raw, &end, 16);
		return end != raw && end[0] == ':' && end[1];
	}
	for (size_t i = 0; i < COUNT(counters); i++) {
		if (!strcasecmp(name, counters[i].name)) {
			counter->type = counters[i].type;
			counter->config = counters[i].config;
			return true;
		}
	}
	return find_cache_counter(name, counter);
}

static bool kernel_counts(const char *name, const struct lttng_ust_abi_perf_counter_ctx *counter)
{
	struct perf_event_attr attr = {.size = sizeof(attr),
				       .type = counter->type,
				       .config = counter->config,
				       .exclude_kernel = 1};
	const int fd = syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);

	if (fd >= 0)
		close(fd);
	else if (errno == EACCES || errno == EPERM)
		cli_message("the kernel refuses the counter of context '%s': %m; see "
			    "/proc/sys/kernel/perf_event_paranoid",
			    name);
	else
		cli_message("this machine has no counter for context '%s': %m", name);
	return fd >= 0;
}

static bool add_counter(struct contexts *contexts, const char *name, const char *counter_name)
{
	struct lttng_ust_context_attr request = {.ctx = LTTNG_UST_ABI_CONTEXT_PERF_THREAD_COUNTER};
	struct lttng_ust_abi_perf_counter_ctx *counter = &request.u.perf_counter;

	if (!find_counter(counter_name, counter)) {
		cli_message("no perf counter '%s'; lttng-ust-record(1) lists them", counter_name);
		return false;
	}
	snprintf(counter->name, sizeof(counter->name), PERF_PREFIX "%s", counter_name);
	for (char *c = counter->name; *c; c++)
		*c = isalnum((unsigned char)*c) ? *c : '_';
	return kernel_counts(name, counter) &&
	       append(contexts, &request,
		      (struct lttng_ust_schema_field){.name = counter->name, INTEGER(8, 0)});
}

static bool is_word_up_to(const char *text, char end)
{
	const char *c = text;

	while (isalnum((unsigned char)*c) || *c == '_' || *c == '.')
		c++;
	return c != text && *c == end;
}

static bool add_application(struct contexts *contexts, const char *name, const char *provider)
{
	struct lttng_ust_context_attr request = {.ctx = LTTNG_UST_ABI_CONTEXT_APP_CONTEXT};
	const char *colon = strchr(provider, ':');

	if (!colon || !is_word_up_to(provider, ':') || !is_word_up_to(colon + 1, '\0')) {
		cli_message("context '%s' is not $app.PROVIDER:NAME, of letters, digits, _ and .",
			    name);
		return false;
	}
	request.u.app_ctx.provider_name = must(strndup(provider, colon - provider));
	request.u.app_ctx.ctx_name = must(strdup(colon + 1));
	return append(
		contexts, &request,
		(struct lttng_ust_schema_field){.name = name, .kind = LTTNG_UST_KIND_DYNAMIC});
}

bool contexts_add(struct contexts *contexts, const char *name)
{
	const char *counter = after_prefix(name, PERF_PREFIX) ?: after_prefix(name, "perf:");
	const char *provider = after_prefix(name, APP_PREFIX);
	struct suggestion suggestion = {.typed = name};

	if (strlen(name) > 200) {
		cli_message("a context's name is longer than 200 bytes");
		return false;
	}
	if (counter)
		return add_counter(contexts, name, counter);
	if (provider)
		return add_application(contexts, name, provider);
	if (!strcasecmp(name, "cpu_id"))
		return true; /* every packet carries it */
	for (const struct builtin *known = builtins; known < builtins + COUNT(builtins); known++) {
		if (!strcasecmp(name, known->field.name))
			return append(contexts,
				      &(struct lttng_ust_context_attr){.ctx = known->type},
				      known->field);
		suggestion_offer(&suggestion, known->field.name);
	}
	if (suggestion.best)
		cli_message("no context '%s'; did you mean '%s'?", name, suggestion.best);
	else
		cli_message("no context '%s'; `lttng-ust record --help` lists them", name);
	return false;
}

bool contexts_agree(const struct contexts *contexts, const struct lttng_ust_schema_field *fields,
		    size_t count)
{
	if (count != contexts->count)
		return false;
	for (size_t i = 0; i < count; i++) {
		const struct lttng_ust_schema_field *ours = &contexts->fields[i];

		if (fields[i].kind != ours->kind ||
		    (ours->kind != LTTNG_UST_KIND_DYNAMIC && fields[i].size != ours->size) ||
		    (ours->kind == LTTNG_UST_KIND_ARRAY && fields[i].count != ours->count))
			return false;
	}
	return true;
}
