/*
 * Declaring tracepoints and calling them. See lttng-ust(3).
 *
 * Contract: the macros that the manual lists. Names with two underscores after the prefix are not
 * part of it.
 */
#include <lttng/tp/lttng-ust-settings.h>

#ifndef LTTNG_UST_TRACEPOINT_H
#define LTTNG_UST_TRACEPOINT_H

#if defined(__cplusplus) && __cplusplus < 201103L
#error "tracepoints in C++ need C++11 or later"
#endif

/* Programs written for LTTng-UST count on getting these. */
#include <stdbool.h>
#include <string.h>
#include <sys/types.h>
#include <unistd.h>

#include <lttng/tp/lttng-ust-layout.h>
#include <lttng/tp/lttng-ust-loglevels.h>
#ifdef LTTNG_UST_DISABLE
#include <lttng/tp/lttng-ust-off.h>
#else
#include <lttng/tp/lttng-ust-site.h>
#endif
#include <lttng/ust-config.h>
#include <lttng/ust-endian.h>

#define LTTNG_UST_TRACEPOINT_NAME_LEN_MAX (LTTNG_UST_MAX_NAME_LENGTH + 1)

/* In these three, the event's name is the first of the variable arguments. */
#define lttng_ust_tracepoint(provider, ...) \
	do { \
		LTTNG_UST_STAP_PROBEV(provider, __VA_ARGS__); \
		if (LTTNG_UST__ENABLED(provider, LTTNG_UST__FIRST(__VA_ARGS__, ~))) \
			lttng_ust_do_tracepoint(provider, __VA_ARGS__); \
	} while (0)

#define lttng_ust_do_tracepoint(provider, ...) \
	LTTNG_UST__IF_BUILT_IN(LTTNG_UST__CALLER(provider, LTTNG_UST__FIRST(__VA_ARGS__, ~))( \
		LTTNG_UST__REST(__VA_ARGS__)))

#if defined(LTTNG_UST_HAVE_SDT_INTEGRATION) && !defined(LTTNG_UST_DISABLE)
#ifndef SDT_USE_VARIADIC
#define SDT_USE_VARIADIC
#endif
#include <sys/sdt.h>
#define LTTNG_UST_STAP_PROBEV(provider, ...) STAP_PROBEV(provider, __VA_ARGS__)
#else
#define LTTNG_UST_STAP_PROBEV(...)
#endif

#define lttng_ust_tracepoint_enabled(provider, name) \
	LTTNG_UST__IS_ON(lttng_ust_tracepoint_##provider##___##name)

#define LTTNG_UST__ENABLED(provider, name) lttng_ust_tracepoint_enabled(provider, name)
#define LTTNG_UST__CALLER(provider, name) LTTNG_UST__ID(lttng_ust_tracepoint_cb_, provider, name)

#define LTTNG_UST_TP_ARGS(...) __VA_ARGS__
#define LTTNG_UST__TP_PARAMS(...) __VA_ARGS__

/*
 * The file that creates a provider's probes reads its header again, in three passes. Each of
 * these names stands for the macro of the current pass.
 */
#define LTTNG_UST__PASS LTTNG_UST__DECLARE
#define LTTNG_UST__IN_PASS(what) LTTNG_UST__CAT(LTTNG_UST__PASS, what)
#define LTTNG_UST_TRACEPOINT_EVENT LTTNG_UST__IN_PASS(_THE_EVENT)
#define LTTNG_UST_TRACEPOINT_EVENT_CLASS LTTNG_UST__IN_PASS(_THE_CLASS)
#define LTTNG_UST_TRACEPOINT_EVENT_INSTANCE LTTNG_UST__IN_PASS(_THE_INSTANCE)
#define LTTNG_UST_TRACEPOINT_ENUM LTTNG_UST__IN_PASS(_THE_ENUM)
#define LTTNG_UST_TRACEPOINT_STRUCT LTTNG_UST__IN_PASS(_THE_STRUCT)
#define LTTNG_UST_TRACEPOINT_LOGLEVEL LTTNG_UST__IN_PASS(_THE_LEVEL)
#define LTTNG_UST_TRACEPOINT_MODEL_EMF_URI LTTNG_UST__IN_PASS(_THE_URI)

#define LTTNG_UST__DECLARE_THE_EVENT(provider, name, args, fields) \
	LTTNG_UST__SITE(provider, name, args)
#define LTTNG_UST__DECLARE_THE_CLASS(provider, name, args, fields)
#define LTTNG_UST__DECLARE_THE_INSTANCE(class_provider, class_name, provider, name, args) \
	LTTNG_UST__SITE(provider, name, args)
#define LTTNG_UST__DECLARE_THE_LEVEL(provider, name, level)
#define LTTNG_UST__DECLARE_THE_URI(provider, name, uri)

#ifdef LTTNG_UST_DISABLE
#define LTTNG_UST__DECLARE_THE_STRUCT LTTNG_UST__NOTHING
#define LTTNG_UST__DECLARE_THE_ENUM LTTNG_UST__NOTHING
#else
#define LTTNG_UST__DECLARE_THE_STRUCT(provider, name, args, fields) \
	LTTNG_UST__DEFINE_STRUCT(provider, name, LTTNG_UST__PAIRS(args), fields, args)

/* Structs refer to it in every file. Its provider fills it in, since only there must it compile. */
#define LTTNG_UST__DECLARE_THE_ENUM(provider, name, labels) \
	extern struct lttng_ust_schema_enum LTTNG_UST__ID(lttng_ust_enum___, provider, name) \
		LTTNG_UST__HIDDEN; \
	struct lttng_ust_schema_enum LTTNG_UST__ID(lttng_ust_enum___, provider, name) \
		LTTNG_UST__ONE_PER_MODULE;
#endif

#if LTTNG_UST_COMPAT_API(0)
#define tracepoint lttng_ust_tracepoint
#define tracepoint_enabled lttng_ust_tracepoint_enabled
#define do_tracepoint lttng_ust_do_tracepoint
#define TP_ARGS LTTNG_UST_TP_ARGS
#define TRACEPOINT_ENUM LTTNG_UST_TRACEPOINT_ENUM
#define TRACEPOINT_EVENT LTTNG_UST_TRACEPOINT_EVENT
#define TRACEPOINT_EVENT_CLASS LTTNG_UST_TRACEPOINT_EVENT_CLASS
#define TRACEPOINT_EVENT_INSTANCE(provider, class_name, name, args) \
	LTTNG_UST_TRACEPOINT_EVENT_INSTANCE(provider, class_name, provider, name, \
					    LTTNG_UST_TP_ARGS(args))
#define TRACEPOINT_LOGLEVEL LTTNG_UST_TRACEPOINT_LOGLEVEL
#define TRACEPOINT_MODEL_EMF_URI LTTNG_UST_TRACEPOINT_MODEL_EMF_URI
#define TRACEPOINT_STRUCT LTTNG_UST_TRACEPOINT_STRUCT
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Adds a function of your own to a tracepoint's probes, or removes it. 0 or a negative errno. */
LTTNG_UST__PUBLIC int lttng_ust_tracepoint_provider_register(const char *provider,
							     const char *event, void (*probe)(void),
							     void *data, const char *signature);
LTTNG_UST__PUBLIC int lttng_ust_tracepoint_provider_unregister(const char *provider,
							       const char *event,
							       void (*probe)(void), void *data);

/* For programs whose threads still trace while the process exits. */
static __inline__ lttng_ust_notrace void tracepoint_disable_destructors(void)
{
#ifndef LTTNG_UST_DISABLE
	if (lttng_ust__module.enter)
		lttng_ust__module.disable_destructors();
#endif
}

#ifdef __cplusplus
}
#endif

#endif
