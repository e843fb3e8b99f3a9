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
#include <time.h>

#include "common/log.h"
#include "liblttng-ust/context/context.h"
#include "liblttng-ust/context/perf-counter.h"

#define MAX_THREADS 4096 /* with a counter at one time; the others record 0 */
#define OWNER_NONE 0
#define OWNER_BUSY UINT64_MAX /* being opened or closed */

struct perf_context {
	struct context context;
	uint32_t type;
	uint64_t config;
	struct context *vtid;
	/*
	 * owners[i] says whose counters[i] is, and whoever swaps it to OWNER_BUSY may change that
	 * counter. It is wiped in a child, where a counter with no owner is thus an inherited one.
	 */
	uint64_t *owners;
	struct perf_counter *counters;
	char name[];
};

/* Tells a thread from an earlier one that had its ID. */
static __thread uint32_t thread_serial;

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
static uint64_t this_owner(const struct perf_context *perf)
{
	static uint32_t last_serial;
	struct context_value tid;

	if (!thread_serial)
		thread_serial = __atomic_add_fetch(&last_serial, 1, __ATOMIC_RELAXED);
	perf->vtid->read(perf->vtid, NULL, &tid);
	return (uint64_t)thread_serial << 32 | (uint32_t)tid.s;
}

static bool try_claim(const struct perf_context *perf, size_t idx, uint64_t owner)
{
	return __atomic_compare_exchange_n(&perf->owners[idx], &owner, OWNER_BUSY, false,
					   __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}

static bool is_abandoned(const struct perf_counter *counter, uint64_t owner)
{
	if (owner == OWNER_NONE)
		return __atomic_load_n(&counter->has_fd, __ATOMIC_RELAXED);
	return owner != OWNER_BUSY && kill((pid_t)(uint32_t)owner, 0) != 0 && errno == ESRCH;
}

static void close_abandoned(const struct perf_context *perf)
{
	for (size_t idx = 0; idx < MAX_THREADS; idx++) {
		uint64_t owner = __atomic_load_n(&perf->owners[idx], __ATOMIC_RELAXED);

		if (is_abandoned(&perf->counters[idx], owner) && try_claim(perf, idx, owner)) {
			perf_counter_close(&perf->counters[idx], owner != OWNER_NONE);
			__atomic_store_n(&perf->owners[idx], OWNER_NONE, __ATOMIC_RELEASE);
		}
	}
}

/* A counter that fails to open stays with its owner, so that the thread tries only once. */
static struct perf_counter *counter_of(const struct perf_context *perf, uint64_t owner)
{
	for (size_t step = 0; step < MAX_THREADS; step++) {
		size_t idx = (owner + step) % MAX_THREADS;

		if (__atomic_load_n(&perf->owners[idx], __ATOMIC_RELAXED) == owner)
			return &perf->counters[idx];
	}
	close_abandoned(perf);
	for (size_t step = 0; step < MAX_THREADS; step++) {
		size_t idx = (owner + step) % MAX_THREADS;

		if (try_claim(perf, idx, OWNER_NONE)) {
			perf_counter_open(&perf->counters[idx], perf->type, perf->config);
			__atomic_store_n(&perf->owners[idx], owner, __ATOMIC_RELEASE);
			return &perf->counters[idx];
		}
	}
	return NULL;
}

static uint64_t read_counted(const struct perf_context *perf)
{
	struct perf_counter *counter = counter_of(perf, this_owner(perf));
	uint64_t count = 0;

	if (counter && !perf_counter_read(counter, &count))
		perf_counter_open(counter, perf->type, perf->config);
	return count;
}

static void read_perf(const struct context *context, const void *caller,
		      struct context_value *value)
{
	const struct perf_context *perf = (const struct perf_context *)context;
	int saved_errno = errno;

	(void)caller;
	value->type = CONTEXT_U64;
	value->s = (int64_t)(perf->owners ? read_counted(perf) : read_accounted(perf->config));
	errno = saved_errno;
}

static void destroy_perf(struct context *context)
{
	struct perf_context *perf = (struct perf_context *)context;

	if (perf->owners) {
		for (size_t idx = 0; idx < MAX_THREADS; idx++)
			if (perf->owners[idx] != OWNER_NONE || perf->counters[idx].has_fd)
				perf_counter_close(&perf->counters[idx],
						   perf->owners[idx] != OWNER_NONE);
		munmap(perf->owners, MAX_THREADS * sizeof(*perf->owners));
	}
	free(perf->counters);
	context_destroy(perf->vtid);
	free(perf);
}

static int prepare_counters(struct perf_context *perf)
{
	size_t size = MAX_THREADS * sizeof(*perf->owners);
	struct perf_counter trial;
	int result = perf_counter_open(&trial, perf->type, perf->config);
	void *owners;

	if (result < 0)
		return result;
	perf_counter_close(&trial, true);
	perf->counters = calloc(MAX_THREADS, sizeof(*perf->counters));
	if (!perf->counters)
		return -ENOMEM;
	owners = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (owners == MAP_FAILED)
		return -ENOMEM;
	perf->owners = owners;
	if (madvise(owners, size, MADV_WIPEONFORK) != 0)
		return -errno;
	return context_create("vtid", &perf->vtid);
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
	perf->type = type;
	perf->config = config;
	perf->context = (struct context){
		.field = {.name = perf->name,
			  .kind = LTTNG_UST_KIND_INTEGER,
			  .size = sizeof(uint64_t)},
		.read = read_perf,
		.destroy = destroy_perf,
	};
	result = is_accounted(type, config) ? 0 : prepare_counters(perf);
	if (result < 0) {
		lttng_ust_log_error("cannot add the context %s: %s", name, explain(-result));
		destroy_perf(&perf->context);
		return result;
	}
	*context = &perf->context;
	return 0;
}
