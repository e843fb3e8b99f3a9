/*
 * How a module, that is an executable or a shared object, reaches liblttng-ust-tracepoint.
 *
 * It is opened at run time, so that a program can run where no tracer is installed.
 *
 * Contract: the files of one module share lttng_ust__module. A new layout needs a new name.
 */
#ifndef LTTNG_UST_TP_MODULE_H
#define LTTNG_UST_TP_MODULE_H

#include <dlfcn.h>
#include <errno.h>

#include <lttng/tracepoint-types.h>
#include <lttng/ust-tracer.h>

#define LTTNG_UST__ONE_PER_MODULE __attribute__((__weak__, __visibility__("hidden")))

/*
 * A program's own constructors have priorities from 101 up. Ours run before all of them, and our
 * destructors after all of theirs, whatever the order of the files on the linker's command line.
 */
#define LTTNG_UST__PREPARE __attribute__((__constructor__(99), __no_instrument_function__))
#define LTTNG_UST__START __attribute__((__constructor__(100), __no_instrument_function__))
#define LTTNG_UST__STOP __attribute__((__destructor__(100), __no_instrument_function__))

#if defined(__clang__)
#define LTTNG_UST__ALLOW_PRIORITIES \
	_Pragma("GCC diagnostic ignored \"-Wunknown-warning-option\"") \
		_Pragma("GCC diagnostic ignored \"-Wprio-ctor-dtor\"")
#else
#define LTTNG_UST__ALLOW_PRIORITIES \
	_Pragma("GCC diagnostic ignored \"-Wpragmas\"") \
		_Pragma("GCC diagnostic ignored \"-Wprio-ctor-dtor\"")
#endif

#ifdef __cplusplus
extern "C" {
#endif

struct lttng_ust__module_state {
	int started;
	int registered;
	/* Set last. If it is NULL, the library is missing. */
	__typeof__(lttng_ust_tracepoint_enter) *enter;
	__typeof__(lttng_ust_tracepoint_leave) *leave;
	__typeof__(lttng_ust_tracepoint_module_register) *add_sites;
	__typeof__(lttng_ust_tracepoint_module_unload) *remove_sites;
	void (*disable_destructors)(void);
	void (*start_others)(void);
};

extern struct lttng_ust__module_state lttng_ust__module LTTNG_UST__HIDDEN;
struct lttng_ust__module_state lttng_ust__module LTTNG_UST__ONE_PER_MODULE;

/* The linker gathers a pointer to each site that the module defines between these two. */
extern struct lttng_ust_tracepoint
	*const __start_lttng_ust_tracepoints_ptrs[] LTTNG_UST__ONE_PER_MODULE;
extern struct lttng_ust_tracepoint
	*const __stop_lttng_ust_tracepoints_ptrs[] LTTNG_UST__ONE_PER_MODULE;

#define LTTNG_UST__LOOK_UP(member, symbol) \
	(lttng_ust__module.member = __extension__(__typeof__(lttng_ust__module.member)) \
		 dlsym(lttng_ust__library, symbol))

static __inline__ lttng_ust_notrace int lttng_ust__open_library(void)
{
	void *lttng_ust__library = dlopen(LTTNG_UST_TRACEPOINT_LIB_SONAME, RTLD_NOW | RTLD_GLOBAL);

	return lttng_ust__library && LTTNG_UST__LOOK_UP(leave, "lttng_ust_tracepoint_leave") &&
	       LTTNG_UST__LOOK_UP(add_sites, "lttng_ust_tracepoint_module_register") &&
	       LTTNG_UST__LOOK_UP(remove_sites, "lttng_ust_tracepoint_module_unload") &&
	       LTTNG_UST__LOOK_UP(disable_destructors, "lttng_ust_tp_disable_destructors") &&
	       LTTNG_UST__LOOK_UP(start_others, "lttng_ust_tracepoint_start_modules") &&
	       LTTNG_UST__LOOK_UP(enter, "lttng_ust_tracepoint_enter");
}

#pragma GCC diagnostic push
LTTNG_UST__ALLOW_PRIORITIES

LTTNG_UST__PREPARE LTTNG_UST__ONE_PER_MODULE __attribute__((__cold__, __used__)) void
lttng_ust__start_module(void);

void lttng_ust__start_module(void)
{
	uintptr_t lttng_ust__bytes = (uintptr_t)__stop_lttng_ust_tracepoints_ptrs -
				     (uintptr_t)__start_lttng_ust_tracepoints_ptrs;
	int lttng_ust__errno;

	if (lttng_ust__module.started)
		return;
	lttng_ust__module.started = 1;
	lttng_ust__errno = errno;
	if (lttng_ust__open_library()) {
		lttng_ust__module.registered =
			lttng_ust__bytes &&
			!lttng_ust__module.add_sites(__start_lttng_ust_tracepoints_ptrs,
						     (int)(lttng_ust__bytes / sizeof(void *)));
		lttng_ust__module.start_others();
	} else {
		/* Also keeps the message from the program's next dlerror(). */
		const char *lttng_ust__reason = dlerror();

		if (lttng_ust__reason && getenv("LTTNG_UST_DEBUG"))
			fprintf(stderr, "lttng-ust: tracepoints stay off: %s\n", lttng_ust__reason);
	}
	errno = lttng_ust__errno;
}

LTTNG_UST__STOP __attribute__((__cold__)) static void lttng_ust__stop_module(void)
{
	if (!lttng_ust__module.registered)
		return;
	lttng_ust__module.registered = 0;
	lttng_ust__module.remove_sites(__start_lttng_ust_tracepoints_ptrs);
}

#pragma GCC diagnostic pop

#ifdef __cplusplus
}
#endif

#endif
