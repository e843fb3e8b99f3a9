/*
 * The clock in force: CLOCK_MONOTONIC, until a plugin publishes another, once.
 *
 * ORDER(clock): `override` is filled, then lttng_ust_trace_clock is stored with release and
 * loaded with acquire. Without it a reader could call a callback that is still NULL.
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <lttng/ust-schema.h>

#include "common/base/log.h"
#include "common/base/table.h"
#include "common/ctf/names.h"
#include "liblttng-ust-common/internal.h"
#include "liblttng-ust-common/locals.h"

#pragma weak lttng_ust_clock_plugin_init

EXPORT const struct lttng_trace_clock *lttng_ust_trace_clock;

/* What the setters gathered, and its published copy. */
static struct lttng_trace_clock draft, override;
static struct clock_source override_source;
static bool override_claimed;
static int refusal;

static uint64_t monotonic_read(void);

static struct clock_source monotonic_source = {CLOCK_KIND_MONOTONIC, clock_gettime, monotonic_read,
					       CLOCK_FINGERPRINT_MONOTONIC};
static const struct clock_source counter_source = {CLOCK_KIND_TSC, NULL, clock_counter_in_order,
						   CLOCK_FINGERPRINT_TSC};

static uint64_t monotonic_read(void)
{
	return clock_now(&monotonic_source);
}

static uint64_t monotonic_freq(void)
{
	return 1000000000;
}

static const char *monotonic_name(void)
{
	return "monotonic";
}

static const char *monotonic_description(void)
{
	return "Monotonic Clock";
}

static int boot_id(char *text)
{
	int fd = open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);
	ssize_t length;

	if (fd < 0)
		return -ENOENT;
	length = read(fd, text, LTTNG_UST_UUID_STR_LEN - 1);
	close(fd);
	text[LTTNG_UST_UUID_STR_LEN - 1] = '\0';
	return length == LTTNG_UST_UUID_STR_LEN - 1 ? 0 : -EINVAL;
}

static const struct lttng_trace_clock monotonic = {monotonic_read, monotonic_freq, boot_id,
						   monotonic_name, monotonic_description};

static const struct lttng_trace_clock *published(void)
{
	/* ORDER(clock), acquire half. */
	return __atomic_load_n(&lttng_ust_trace_clock, __ATOMIC_ACQUIRE);
}

static uint64_t override_read(void)
{
	int saved_errno = errno;
	uint64_t now = override.read64();

	errno = saved_errno;
	return now;
}

static uint64_t fingerprint(const struct lttng_trace_clock *clock, enum clock_kind kind)
{
	char uuid[LTTNG_UST_UUID_STR_LEN] = "";

	if (kind == CLOCK_KIND_TSC)
		return CLOCK_FINGERPRINT_TSC;
	if (clock->uuid && clock->uuid(uuid))
		uuid[0] = '\0';
	uuid[sizeof(uuid) - 1] = '\0';
	return table_hash_text(table_hash_text(clock->freq(), clock->name()), uuid);
}

int clock_publish(const struct lttng_trace_clock *clock, enum clock_kind kind)
{
	if (__atomic_exchange_n(&override_claimed, true, __ATOMIC_RELAXED))
		return -EBUSY;
	override = *clock;
	if (!override.uuid)
		override.uuid = boot_id;
	override_source = (struct clock_source){
		.kind = kind, .read = override_read, .fingerprint = fingerprint(clock, kind)};
	/* ORDER(clock), release half. */
	__atomic_store_n(&lttng_ust_trace_clock, &override, __ATOMIC_RELEASE);
	plugin_announce();
	return 0;
}

static const char *draft_problem(void)
{
	char uuid[LTTNG_UST_UUID_STR_LEN] = "";

	if (!draft.read64)
		return "it has no read64 callback";
	if (!draft.freq)
		return "it has no freq callback";
	if (!draft.name)
		return "it has no name callback";
	if (!draft.description || !draft.description())
		return "it has no description callback, or that returns NULL";
	if (!draft.freq())
		return "its frequency is 0";
	/* The name stands bare in the metadata, as in `map = clock.NAME.value`. */
	if (!draft.name() || strlen(draft.name()) > LTTNG_UST_MAX_NAME_LENGTH ||
	    !ctf_is_free_word(draft.name()))
		return "CTF cannot carry its name, which must be a C identifier of at most 255 "
		       "bytes and no CTF keyword";
	if (draft.uuid && !draft.uuid(uuid) && !ctf_is_uuid(uuid))
		return "its uuid is not of the form 01234567-89ab-cdef-0123-456789abcdef";
	return NULL;
}

int clock_refuse(const char *problem)
{
	if (!refusal)
		lttng_ust_log_error("the clock plugin is refused: %s", problem);
	refusal = -EINVAL;
	return refusal;
}

int lttng_ust_enable_trace_clock_override(void)
{
	const char *problem;

	if (published())
		return -EBUSY;
	problem = draft_problem();
	return problem ? clock_refuse(problem) : clock_publish(&draft, CLOCK_KIND_PLUGIN);
}

/* The vDSO's own entry point is also out of reach of interposers and probes. */
static void find_vdso(void)
{
	void *vdso = getauxval(AT_SYSINFO_EHDR) ? dlopen("linux-vdso.so.1", RTLD_LAZY | RTLD_NOLOAD)
						: NULL;
	void *entry = vdso ? dlsym(vdso, PROCESSOR_VDSO_GETTIME) : NULL;

	if (entry)
		monotonic_source.gettime = (int (*)(clockid_t, struct timespec *))entry;
	else
		dlerror();
}

static void load(void)
{
	int loaded;

	locals.is_loading_clock = true;
	find_vdso();
	loaded = plugin_load("LTTNG_UST_CLOCK_PLUGIN", "lttng_ust_clock_plugin_init");
	/* A preloaded object's constructor runs after ours, so look for its entry point now. */
	if (!loaded && !published() && lttng_ust_clock_plugin_init) {
		lttng_ust_clock_plugin_init();
		loaded = 1;
	}
	if (loaded < 0) {
		refusal = loaded;
	} else if (loaded && !published() && !refusal) {
		lttng_ust_log_error("the clock plugin published no clock: its "
				    "lttng_ust_clock_plugin_init() must end with "
				    "lttng_ust_enable_trace_clock_override()");
		refusal = -EINVAL;
	}
	locals.is_loading_clock = false;
}

int lttng_ust_trace_clock_load(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	if (!locals.is_loading_clock)
		pthread_once(&once, load);
	return published() ? 0 : refusal;
}

const struct lttng_trace_clock *lttng_ust_trace_clock_current(void)
{
	lttng_ust_trace_clock_load();
	return published() ? &override : &monotonic;
}

const struct clock_source *lttng_ust_clock_source(void)
{
	lttng_ust_trace_clock_load();
	return published() ? &override_source : &monotonic_source;
}

struct clock_source *clock_monotonic(void)
{
	lttng_ust_trace_clock_load();
	return &monotonic_source;
}

const struct clock_source *lttng_ust_private_clock_of(uint64_t wanted)
{
	const struct clock_source *const sources[] = {lttng_ust_clock_source(), &monotonic_source,
						      &counter_source};

	for (size_t i = 0; i < ARRAY_SIZE(sources); i++) {
		if (sources[i]->fingerprint == wanted)
			return sources[i];
	}
	return NULL;
}

#define DEFINE_SETTER(member) \
	int lttng_ust_trace_clock_set_##member##_cb(lttng_ust_clock_##member##_function function) \
	{ \
		if (published()) \
			return -EBUSY; \
		draft.member = function; \
		return 0; \
	}

#define DEFINE_GETTER(member) \
	int lttng_ust_trace_clock_get_##member##_cb(lttng_ust_clock_##member##_function *function) \
	{ \
		*function = lttng_ust_trace_clock_current()->member; \
		return 0; \
	}

DEFINE_SETTER(read64)
DEFINE_SETTER(freq)
DEFINE_SETTER(uuid)
DEFINE_SETTER(name)
DEFINE_SETTER(description)
DEFINE_GETTER(read64)
DEFINE_GETTER(freq)
DEFINE_GETTER(uuid)
DEFINE_GETTER(name)

static char quotable[512];

static void make_quotable(void)
{
	snprintf(quotable, sizeof(quotable), "%s", override.description());
	for (char *c = quotable; *c; c++) {
		if (*c == '"' || *c == '\\' || (unsigned char)*c < ' ')
			*c = *c == '"' ? '\'' : ' ';
	}
}

static const char *quotable_description(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, make_quotable);
	return quotable;
}

/* lttng-sessiond prints the description between quotes, unescaped. */
int lttng_ust_trace_clock_get_description_cb(lttng_ust_clock_description_function *function)
{
	*function = lttng_ust_trace_clock_current()->description;
	if (strpbrk((*function)(), "\"\\\n\r"))
		*function = quotable_description;
	return 0;
}
