/*
 * Markers: events declared and recorded by one printf-style line. See lttng_ust_marker(3).
 *
 * Contract: source. The two lower-case macros at the end are for programs.
 *
 * Each marker is a site in static storage. A constructor hands all the sites of its executable or
 * shared object to the tracer at once. C gathers them in a section. C++ cannot, since GCC ignores
 * sections in templates and refuses them in inline functions; there an earlier constructor for
 * each site puts it on a list.
 */
#ifndef LTTNG_UST_MARKER_H
#define LTTNG_UST_MARKER_H

/* GCC has no other way to allow a static variable in a C99 inline function. */
#pragma GCC system_header

#include <lttng/ust-marker-site.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LTTNG_UST_MARKER_PRAGMA(text) _Pragma(#text)
#define LTTNG_UST_MARKER_ALLOW(warning) \
	_Pragma("GCC diagnostic push") LTTNG_UST_MARKER_PRAGMA(GCC diagnostic ignored warning)
#define LTTNG_UST_MARKER_END_ALLOW _Pragma("GCC diagnostic pop")

#define LTTNG_UST_MARKER_PER_MODULE __attribute__((__weak__, __visibility__("hidden")))

extern struct lttng_ust_marker_site __start_lttng_ust_markers[] LTTNG_UST_MARKER_PER_MODULE;
extern struct lttng_ust_marker_site __stop_lttng_ust_markers[] LTTNG_UST_MARKER_PER_MODULE;
struct lttng_ust_marker_module lttng_ust_marker_this_module LTTNG_UST_MARKER_PER_MODULE;

/* Priorities up to 100 come before any constructor of the program's own. */
static __attribute__((__constructor__(100), __no_instrument_function__)) void
lttng_ust_marker_on_load(void)
{
	lttng_ust_marker_module_load(&lttng_ust_marker_this_module, __start_lttng_ust_markers,
				     __stop_lttng_ust_markers);
}

static __attribute__((__destructor__(100), __no_instrument_function__)) void
lttng_ust_marker_on_unload(void)
{
	lttng_ust_marker_module_unload(&lttng_ust_marker_this_module);
}

#ifdef __cplusplus
}

/* In a template, GCC drops a priority that does not depend on it, and Clang refuses one that does.
 */
#ifdef __clang__
#define LTTNG_UST_MARKER_ENLIST_PRIORITY 99
#else
#define LTTNG_UST_MARKER_ENLIST_PRIORITY (99 + 0 * sizeof(Text))
#endif

extern "C++" {
/* Internal linkage: a unique symbol would keep dlclose() from unmapping the object. */
namespace
{
template <class Text> struct lttng_ust_marker_holder {
	static lttng_ust_marker_site site;

	static __attribute__((__constructor__(LTTNG_UST_MARKER_ENLIST_PRIORITY), __used__,
			      __no_instrument_function__)) void
	enlist()
	{
		site.event.schema.name = Text::lttng_ust_name();
		site.format = Text::lttng_ust_format();
		site.next = lttng_ust_marker_this_module.list;
		lttng_ust_marker_this_module.list = &site;
	}
};

template <class Text> lttng_ust_marker_site lttng_ust_marker_holder<Text>::site;
} // namespace
}

#define LTTNG_UST_MARKER_TEXT(function, text) \
	static __attribute__((__no_instrument_function__)) const char *function() \
	{ \
		return text; \
	}

#define LTTNG_UST_MARKER_DEFINE(name, format) \
	struct lttng_ust_marker_text { \
		LTTNG_UST_MARKER_TEXT(lttng_ust_name, name) \
		LTTNG_UST_MARKER_TEXT(lttng_ust_format, format) \
	}; \
	(void)&lttng_ust_marker_holder<lttng_ust_marker_text>::enlist;

#define LTTNG_UST_MARKER_SITE lttng_ust_marker_holder<lttng_ust_marker_text>::site

#else

#ifdef __clang__
#define LTTNG_UST_MARKER_ALLOW_STATIC LTTNG_UST_MARKER_ALLOW("-Wstatic-local-in-inline")
#else
#define LTTNG_UST_MARKER_ALLOW_STATIC _Pragma("GCC diagnostic push")
#endif

/*
 * The section holds the site itself, so --gc-sections keeps it as long as its code. The stated
 * alignment stops the compiler from leaving gaps between sites.
 */
#define LTTNG_UST_MARKER_DEFINE(name, format) \
	LTTNG_UST_MARKER_ALLOW_STATIC \
	static struct lttng_ust_marker_site lttng_ust_marker_here \
		__attribute__((__section__("lttng_ust_markers"), __used__, \
			       __aligned__(__alignof__(struct lttng_ust_marker_site)))) = { \
			{{name, NULL, 0, 0, NULL}, NULL, NULL, NULL, 0}, format, NULL, NULL}; \
	LTTNG_UST_MARKER_END_ALLOW

#define LTTNG_UST_MARKER_SITE lttng_ust_marker_here

#endif

#define LTTNG_UST_MARKER_FIRST(first, ...) first

/* The empty assembly forbids a tail call, which would give the `ip` context the wrong caller. */
#define LTTNG_UST_MARKER_NAMED(name, ...) \
	do { \
		LTTNG_UST_MARKER_DEFINE(name, "" LTTNG_UST_MARKER_FIRST(__VA_ARGS__, 0)) \
		if (__builtin_expect( \
			    __atomic_load_n(&LTTNG_UST_MARKER_SITE.event.state, __ATOMIC_RELAXED), \
			    0)) { \
			LTTNG_UST_MARKER_ALLOW("-Wformat-zero-length") \
			__extension__ lttng_ust_marker_emit(&LTTNG_UST_MARKER_SITE, __VA_ARGS__); \
			LTTNG_UST_MARKER_END_ALLOW \
			__asm__ __volatile__(""); \
		} \
	} while (0)

/* lttng_ust_marker(provider, name, format, ...), where the format is a string literal. */
#define lttng_ust_marker(provider, name, ...) \
	LTTNG_UST_MARKER_NAMED(#provider ":" #name, __VA_ARGS__)

#ifndef trace_mark
#define trace_mark(provider, name, ...) LTTNG_UST_MARKER_NAMED(#provider ":" #name, __VA_ARGS__)
#endif

#endif
