/*
 * The perf:thread contexts.
 *
 * CPU time, page faults and context switches come from the accounting that the kernel keeps for
 * every thread anyway, which needs no descriptor. For the rest, a thread opens a counter at its
 * first event, and the next new thread closes it once its owner is gone.
 */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>

#include "common/base/log.h"
#include "common/base/process.h"
#include "liblttng-ust-common/lock.h"
#include "common/base/sandbox.h"
#include "liblttng-ust/context/thread.h"
#include "liblttng-ust/context/context.h"
#include "liblttng-ust/context/perf-counter.h"

#define MAX_THREADS 4096 /* with a counter at one time; the others record 0 */
#define OWNER_NONE 0
#define OWNER_BUSY UINT64_MAX /* being opened or closed */

/* One counter, for each thread that has used it. */
struct counter_table {
	struct counter_table *next; /* among the idle ones */
	uint32_t type;
	uint64_t config;
	struct context *vtid;
	/*
	 * owners[i] says whose counters[i] is, and whoever swaps it to OWNER_BUSY may change that
	 * counter. It is wiped in a child, where a counter with no owner is thus an inherited one.
	 */
	uint64_t *owners;
	struct perf_counter counters[MAX_THREADS];
};

struct perf_context {
	struct context context;
	uint64_t config;
	struct counter_table *table; /* NULL for what the kernel accounts */
	char name[];
};

/*
 * The listener destroys contexts, but cannot reach the program's descriptors. So tables are kept,
 * and the next context takes one over with what is still open. Under the tracer's lock.
 */
static struct counter_table *idle_tables;

static bool is_accounted(uint32_t type, uint64_t config)
{
	return type == PERF_TYPE_SOFTWARE &&
	       (config == PERF_COUNT_SW_CPU_CLOCK || config == PERF_COUNT_SW_TASK_CLOCK ||
		config == PERF_COUNT_SW_PAGE_FAULTS || config == PERF_COUNT_SW_PAGE_FAULTS_MIN ||
		config == PERF_COUNT_SW_PAGE_FAULTS_MAJ ||
		config == PERF_COUNT_SW_CONTEXT_SWITCHES);
}

static uint64_t read_accounted(uint64_t config)
{
	struct timespec time = {0};
	struct rusage usage = {0};

	if (config == PERF_COUNT_SW_CPU_CLOCK || config == PERF_COUNT_SW_TASK_CLOCK) {
		clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
		return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
	}
	if (SANDBOX_PERMITS(SYS_getrusage))
		getrusage(RUSAGE_THREAD, &usage);
	switch (config) {
	case PERF_COUNT_SW_PAGE_FAULTS_MIN:
		return usage.ru_minflt;
	case PERF_COUNT_SW_PAGE_FAULTS_MAJ:
		return usage.ru_majflt;
	case PERF_COUNT_SW_CONTEXT_SWITCHES:
		return usage.ru_nvcsw + usage.ru_nivcsw;
	default:
		return usage.ru_minflt + usage.ru_majflt;
	}
}

/* The serial number in the high half, the thread ID in the low. */
static uint64_t this_owner(struct counter_table *table)
{
	static uint32_t last_serial;
	struct context_value tid;

	if (!this_thread.serial)
		this_thread.serial = __atomic_add_fetch(&last_serial, 1, __ATOMIC_RELAXED);
	table->vtid->read(table->vtid, NULL, &tid);
	return (uint64_t)this_thread.serial << 32 | (uint32_t)tid.s;
}

static bool try_claim(struct counter_table *table, size_t idx, uint64_t owner)
{
	return __atomic_compare_exchange_n(&table->owners[idx], &owner, OWNER_BUSY, false,
					   __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}

static bool is_abandoned(const struct perf_counter *counter, uint64_t owner)
{
	if (owner == OWNER_NONE)
		return __atomic_load_n(&counter->has_fd, __ATOMIC_RELAXED);
	return owner != OWNER_BUSY && kill((pid_t)(uint32_t)owner, 0) != 0 && errno == ESRCH;
}

static void close_abandoned(struct counter_table *table)
{
	for (size_t idx = 0; idx < MAX_THREADS; idx++) {
		uint64_t owner = __atomic_load_n(&table->owners[idx], __ATOMIC_RELAXED);

		if (is_abandoned(&table->counters[idx], owner) && try_claim(table, idx, owner)) {
			perf_counter_close(&table->counters[idx], owner != OWNER_NONE);
			__atomic_store_n(&table->owners[idx], OWNER_NONE, __ATOMIC_RELEASE);
		}
	}
}

/* A counter that fails to open stays with its owner, so that the thread tries only once. */
static struct perf_counter *counter_of(struct counter_table *table, uint64_t owner)
{
	for (size_t step = 0; step < MAX_THREADS; step++) {
		size_t idx = (owner + step) % MAX_THREADS;

		if (__atomic_load_n(&table->owners[idx], __ATOMIC_RELAXED) == owner)
			return &table->counters[idx];
	}
	close_abandoned(table);
	for (size_t step = 0; step < MAX_THREADS; step++) {
		size_t idx = (owner + step) % MAX_THREADS;

		if (try_claim(table, idx, OWNER_NONE)) {
			perf_counter_open(&table->counters[idx], table->type, table->config);
			__atomic_store_n(&table->owners[idx], owner, __ATOMIC_RELEASE);
			return &table->counters[idx];
		}
	}
	return NULL;
}

static uint64_t read_counted(struct counter_table *table)
{
	struct perf_counter *counter = NULL;
	uint64_t count = 0;

	if (SANDBOX_PERMITS(SYS_perf_event_open, SYS_ioctl, SYS_kill))
		counter = counter_of(table, this_owner(table));
	if (counter && !perf_counter_read(counter, &count))
		perf_counter_open(counter, table->type, table->config);
	return count;
}

static void read_perf(const struct context *context, const void *caller,
		      struct context_value *value)
{
	const struct perf_context *perf = (const struct perf_context *)context;
	int saved_errno = errno;

	(void)caller;
	value->type = DYNAMIC_U64;
	value->s =
		(int64_t)(perf->table ? read_counted(perf->table) : read_accounted(perf->config));
	errno = saved_errno;
}

static void table_release(struct counter_table *table)
{
	for (size_t idx = 0; idx < MAX_THREADS; idx++) {
		if (table->owners[idx] != OWNER_NONE && !table->counters[idx].has_fd) {
			perf_counter_close(&table->counters[idx], true);
			table->owners[idx] = OWNER_NONE;
		}
	}
	lttng_ust_lock();
	table->next = idle_tables;
	idle_tables = table;
	lttng_ust_unlock();
}

static struct counter_table *take_idle_table(uint32_t type, uint64_t config)
{
	struct counter_table **link, *table;

	lttng_ust_lock();
	for (link = &idle_tables; (table = *link); link = &table->next) {
		if (table->type == type && table->config == config) {
			*link = table->next;
			break;
		}
	}
	lttng_ust_unlock();
	return table;
}

static struct counter_table *table_create(uint32_t type, uint64_t config)
{
	size_t size = MAX_THREADS * sizeof(uint64_t);
	uint64_t *owners = lttng_ust_private_map_wiped(size);
	struct counter_table *table;

	if (!owners)
		return NULL;
	table = calloc(1, sizeof(*table));
	if (!table || context_create("vtid", &table->vtid) < 0) {
		free(table);
		munmap(owners, size);
		return NULL;
	}
	table->type = type;
	table->config = config;
	table->owners = owners;
	return table;
}

static int table_acquire(uint32_t type, uint64_t config, struct counter_table **table)
{
	struct perf_counter trial;
	int result = perf_counter_open(&trial, type, config);

	if (result < 0)
		return result;
	perf_counter_close(&trial, true);
	*table = take_idle_table(type, config);
	if (!*table)
		*table = table_create(type, config);
	return *table ? 0 : -ENOMEM;
}

static void destroy_perf(struct context *context)
{
	struct perf_context *perf = (struct perf_context *)context;

	if (perf->table)
		table_release(perf->table);
	free(perf);
}

static const char *explain(int error)
{
	switch (error) {
	case ENOENT:
	case ENODEV:
	case EOPNOTSUPP:
	case EINVAL:
		return "this machine has no such counter";
	case ENOSYS:
		return "this kernel has no perf events";
	case EACCES:
	case EPERM:
		return "the kernel forbids it; see kernel.perf_event_paranoid";
	default:
		return strerror(error);
	}
}

int context_create_perf(const char *name, uint32_t type, uint64_t config, struct context **context)
{
	size_t name_size = strlen(name) + 1;
	struct perf_context *perf = calloc(1, sizeof(*perf) + name_size);
	int result;

	if (!perf)
		return -ENOMEM;
	memcpy(perf->name, name, name_size);
	perf->config = config;
	perf->context = (struct context){
		.field = {.name = perf->name,
			  .kind = LTTNG_UST_KIND_INTEGER,
			  .size = sizeof(uint64_t)},
		.read = read_perf,
		.destroy = destroy_perf,
	};
	result = is_accounted(type, config) ? 0 : table_acquire(type, config, &perf->table);
	if (result < 0) {
		lttng_ust_log_error("cannot add the context %s: %s", name, explain(-result));
		free(perf);
		return result;
	}
	*context = &perf->context;
	return 0;
}
