#include "cli/record/counters.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "cli/base/message.h"
#include "cli/base/words.h"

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

/* CACHE-ACCESS, such as LLC-load-misses. Both tables are in the order of the kernel's numbers. */
static bool find_cache_counter(const char *name, struct wire_context *counter)
{
	static const char *const caches[] = {"L1-dcache-", "L1-icache-", "LLC-",
					     "dTLB-",      "iTLB-",      "branch-"};
	static const char *const accesses[] = {"loads",        "load-misses", "stores",
					       "store-misses", "prefetches",  "prefetch-misses"};

	for (size_t cache = 0; cache < ARRAY_SIZE(caches); cache++) {
		const char *rest = after_prefix(name, caches[cache]);

		for (size_t access = 0; rest && access < ARRAY_SIZE(accesses); access++) {
			if (!strcasecmp(rest, accesses[access])) {
				counter->perf_type = PERF_TYPE_HW_CACHE;
				counter->perf_config = cache | access / 2 << 8 | access % 2 << 16;
				return true;
			}
		}
	}
	return false;
}

static bool find_counter(const char *name, struct wire_context *counter)
{
	const char *raw = after_prefix(name, "raw:r");
	char *end;

	if (raw) {
		counter->perf_type = PERF_TYPE_RAW;
		counter->perf_config = strtoull(raw, &end, 16);
		return end != raw && end[0] == ':' && end[1];
	}
	for (size_t i = 0; i < ARRAY_SIZE(counters); i++) {
		if (!strcasecmp(name, counters[i].name)) {
			counter->perf_type = counters[i].type;
			counter->perf_config = counters[i].config;
			return true;
		}
	}
	return find_cache_counter(name, counter);
}

static bool kernel_counts(const char *name, const struct wire_context *counter)
{
	struct perf_event_attr attr = {.size = sizeof(attr),
				       .type = counter->perf_type,
				       .config = counter->perf_config,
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

bool counter_find(const char *context, const char *name, struct wire_context *counter)
{
	if (find_counter(name, counter))
		return kernel_counts(context, counter);
	cli_message("no perf counter '%s'; lttng-ust-record(1) lists them", name);
	return false;
}
