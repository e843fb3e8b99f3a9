/*
 * How a module's markers meet the tracer, without depending on it.
 *
 * A tracer that is already in the process is reached through a weak symbol. One that comes later
 * finds the module by its note. `lttng-ust record` names one in the environment.
 */
#include <errno.h>

#include <lttng/marker/abi.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LTTNG_UST__MARKERS_SHARED __attribute__((__weak__, __visibility__("hidden")))

/* These add no dependency, and leave alone the program's own uses of the same functions. */
static void lttng_ust__markers_load(struct lttng_ust__markers *)
	__attribute__((__weakref__("lttng_ust_markers_load")));
static char *lttng_ust__markers_getenv(const char *) __attribute__((__weakref__("secure_getenv")));
static void *lttng_ust__markers_dlsym(void *, const char *) __attribute__((__weakref__("dlsym")));
static char *lttng_ust__markers_dlerror(void) __attribute__((__weakref__("dlerror")));

extern struct lttng_ust__marker __start_lttng_ust_marker_sites[] LTTNG_UST__MARKERS_SHARED;
extern struct lttng_ust__marker __stop_lttng_ust_marker_sites[] LTTNG_UST__MARKERS_SHARED;

/* A thread may see that a marker is enabled a moment before it sees the tracer's functions. */
static LTTNG_UST__MARKER_QUIET void lttng_ust__markers_ignore(const struct lttng_ust__marker *,
							      const char *, ...);
static void lttng_ust__markers_ignore(const struct lttng_ust__marker *lttng_ust_site,
				      const char *lttng_ust_format, ...)
{
	(void)lttng_ust_site;
	(void)lttng_ust_format;
}

extern struct lttng_ust__markers lttng_ust__markers_here LTTNG_UST__MARKERS_SHARED;
__attribute__((__used__)) struct lttng_ust__markers lttng_ust__markers_here = {
	LTTNG_UST__MARKERS_MAGIC,
	&lttng_ust__markers_here,
	__start_lttng_ust_marker_sites,
	__stop_lttng_ust_marker_sites,
	0,
	0,
	lttng_ust__markers_ignore,
	lttng_ust__markers_ignore,
	0,
	0,
	{0}};

/* clang-format off */
__asm__(".pushsection .note.lttng-ust, \"a\", %note\n"
	".balign 4\n"
	".long 10, 4, " LTTNG_UST__MARKER_STRING(LTTNG_UST__MARKERS_NOTE_TYPE) "\n"
	".asciz \"lttng-ust\"\n"
	".balign 4\n"
	".long lttng_ust__markers_here - .\n"
	".popsection");
/* clang-format on */

/* Asking dlsym() for dlopen() fails in a static program, which must not load the tracer. */
static LTTNG_UST__MARKER_QUIET void lttng_ust__markers_open_tracer(void)
{
	const char *lttng_ust_path =
		lttng_ust__markers_getenv && lttng_ust__markers_dlsym && lttng_ust__markers_dlerror
			? lttng_ust__markers_getenv(LTTNG_UST__MARKERS_VARIABLE)
			: 0;
	void *(*lttng_ust_open)(const char *, int);
	int lttng_ust_errno;

	if (!lttng_ust_path || !*lttng_ust_path)
		return;
	lttng_ust_errno = errno;
	lttng_ust_open =
		__extension__(void *(*)(const char *, int)) lttng_ust__markers_dlsym(0, "dlopen");
	if (!lttng_ust_open || !lttng_ust_open(lttng_ust_path, 2 /* RTLD_NOW */))
		lttng_ust__markers_dlerror();
	errno = lttng_ust_errno;
}

/* Priorities up to 100 come before any constructor of the program's own. */
static LTTNG_UST__MARKER_QUIET __attribute__((__constructor__(100))) void
lttng_ust__markers_start(void)
{
	struct lttng_ust__markers *lttng_ust_all = &lttng_ust__markers_here;
	int lttng_ust_state = __atomic_fetch_or(&lttng_ust_all->state, LTTNG_UST__MARKERS_STARTED,
						__ATOMIC_ACQ_REL);

	if ((lttng_ust_state & LTTNG_UST__MARKERS_STARTED) ||
	    (lttng_ust_all->first == lttng_ust_all->end && !lttng_ust_all->list))
		return;
	if (lttng_ust_state & LTTNG_UST__MARKERS_FOUND)
		lttng_ust_all->load(lttng_ust_all);
	else if (lttng_ust__markers_load)
		lttng_ust__markers_load(lttng_ust_all);
	else
		lttng_ust__markers_open_tracer();
}

static LTTNG_UST__MARKER_QUIET __attribute__((__destructor__(100))) void
lttng_ust__markers_stop(void)
{
	struct lttng_ust__markers *lttng_ust_all = &lttng_ust__markers_here;
	int lttng_ust_state = __atomic_fetch_or(&lttng_ust_all->state, LTTNG_UST__MARKERS_STOPPED,
						__ATOMIC_ACQ_REL);

	if ((lttng_ust_state & LTTNG_UST__MARKERS_FOUND) &&
	    !(lttng_ust_state & LTTNG_UST__MARKERS_STOPPED))
		lttng_ust_all->unload(lttng_ust_all);
}

#ifdef __cplusplus
}
#endif

#define LTTNG_UST__MARKER_IS_ON(site) \
	__builtin_expect(__atomic_load_n(&(site).enabled, __ATOMIC_RELAXED) != 0, 0)

/* The empty assembly forbids a tail call, which would give the `ip` context the wrong caller. */
#define LTTNG_UST__MARKER_CALL(function, ...) \
	do { \
		(*(__typeof__(lttng_ust__markers_here.function) volatile \
			   *)&lttng_ust__markers_here.function)(__VA_ARGS__); \
		__asm__ __volatile__(""); \
	} while (0)
