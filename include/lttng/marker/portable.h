/*
 * Markers: trace events that one printf-style line declares and records.
 *
 *   lttng_ust_marker(app, get, "key=%s size=%zu", key, size);
 *   lttng_ust_marker_level(app, retry, LTTNG_UST_LEVEL_WARNING, "attempt=%d", n);
 *   if (lttng_ust_marker_enabled(app, dump))
 *           lttng_ust_marker(app, dump, "bytes=%*ph", size, bytes);
 *   lttng_ust_span(app, job, "id=%d", id);             ends with its scope
 *   lttng_ust_span_begin(app, job, "id=%d", id);       the same, or earlier and with results:
 *   lttng_ust_span_end(app, job, "status=%d", status);
 *   lttng_ust_async_begin(app, read, request, "fd=%d", fd);   ends anywhere, by its key:
 *   lttng_ust_async_end(app, read, request, "got=%zd", got);
 *   lttng_ust_counter(app, depth, depth);
 *
 * They need no library and no flag. Until a tracer asks for it, a marker costs a load and a branch
 * and does not evaluate its arguments. `lttng-ust record -- PROGRAM` records them. They compile to
 * nothing with -DLTTNG_UST_DISABLE, and on systems other than 64-bit Linux. See
 * lttng_ust_marker(3).
 */
#ifndef LTTNG_UST_MARKER_PORTABLE_H
#define LTTNG_UST_MARKER_PORTABLE_H

/* GCC has no other way to allow a static variable in a C99 inline function. */
#if defined(__GNUC__) && __INCLUDE_LEVEL__
#pragma GCC system_header
#endif

/* The levels of syslog(3), from the most severe. Levels 7 to 13 lie between the last two. */
#define LTTNG_UST_LEVEL_EMERG 0
#define LTTNG_UST_LEVEL_ALERT 1
#define LTTNG_UST_LEVEL_CRIT 2
#define LTTNG_UST_LEVEL_ERR 3
#define LTTNG_UST_LEVEL_WARNING 4
#define LTTNG_UST_LEVEL_NOTICE 5
#define LTTNG_UST_LEVEL_INFO 6
#define LTTNG_UST_LEVEL_DEBUG 14

/* The level of markers, spans and counters that state none. A file may define its own. */
#ifndef LTTNG_UST_MARKER_LEVEL
#define LTTNG_UST_MARKER_LEVEL 13
#endif

/* clang-format off */

#define lttng_ust_marker(provider, name, ...) \
	LTTNG_UST__MARKER(LTTNG_UST_MARKER_LEVEL, LTTNG_UST__MARKER_NAMES(#provider, #name, provider), \
			  __VA_ARGS__)

#ifndef trace_mark
#define trace_mark(provider, name, ...) \
	LTTNG_UST__MARKER(LTTNG_UST_MARKER_LEVEL, LTTNG_UST__MARKER_NAMES(#provider, #name, provider), \
			  __VA_ARGS__)
#endif

#define lttng_ust_marker_level(provider, name, level, ...) \
	LTTNG_UST__MARKER(level, LTTNG_UST__MARKER_NAMES(#provider, #name, provider), __VA_ARGS__)

#define lttng_ust_marker_enabled(provider, name) \
	LTTNG_UST__MARKER_ENABLED(LTTNG_UST__MARKER_NAMES(#provider, #name, provider))

#define lttng_ust_span(provider, name, ...) \
	LTTNG_UST__SPAN(LTTNG_UST__MARKER_JOIN(lttng_ust_scope_, __COUNTER__), \
			LTTNG_UST__MARKER_NAMES(#provider, #name "_begin", provider), \
			LTTNG_UST__MARKER_NAMES(#provider, #name "_end", provider), __VA_ARGS__)

#define lttng_ust_span_begin(provider, name, ...) \
	LTTNG_UST__SPAN(lttng_ust_span_of_##provider##_##name, \
			LTTNG_UST__MARKER_NAMES(#provider, #name "_begin", provider), \
			LTTNG_UST__MARKER_NAMES(#provider, #name "_end", provider), __VA_ARGS__)

#define lttng_ust_span_end(provider, name, ...) \
	LTTNG_UST__SPAN_END(lttng_ust_span_of_##provider##_##name, \
			    LTTNG_UST__MARKER_NAMES(#provider, #name "_end", provider), __VA_ARGS__)

#define lttng_ust_async_begin(provider, name, key, ...) \
	LTTNG_UST__ASYNC(LTTNG_UST__MARKER_NAMES(#provider, #name "_begin", provider), key, __VA_ARGS__)

#define lttng_ust_async_end(provider, name, key, ...) \
	LTTNG_UST__ASYNC(LTTNG_UST__MARKER_NAMES(#provider, #name "_end", provider), key, __VA_ARGS__)

#define lttng_ust_counter(provider, name, ...) \
	LTTNG_UST__COUNTER(LTTNG_UST__MARKER_NAMES(#provider, #name, provider), (__VA_ARGS__))

/* The rest is how they work. Names with two underscores after the prefix are not for programs. */

#define LTTNG_UST__MARKER_FIRST(first, ...) first
#define LTTNG_UST__MARKER_QUOTE(...) #__VA_ARGS__
#define LTTNG_UST__MARKER_STRING(...) LTTNG_UST__MARKER_QUOTE(__VA_ARGS__)
#define LTTNG_UST__MARKER_PASTE(left, right) left##right
#define LTTNG_UST__MARKER_JOIN(left, right) LTTNG_UST__MARKER_PASTE(left, right)
#define LTTNG_UST__MARKER_QUIET __attribute__((__no_instrument_function__))

/* A provider such as `linux` or `errno` expands to no name, and is then taken as written. */
#define LTTNG_UST__MARKER_NAMES(written, name, ...) #__VA_ARGS__ ":" name "\0" written ":" name

#define LTTNG_UST__MARKER_CHECK_LEVEL(level) \
	LTTNG_UST__MARKER_ASSERT((unsigned int)(level) <= 14, "the level of a marker is from 0 to 14");

/* The key goes between the format and its arguments. GCC checks no format that begins here. */
#ifdef __GNUC__
#define LTTNG_UST__ASYNC(names, key, ...) \
	do { \
		LTTNG_UST__MARKER_CHECK(__VA_ARGS__) \
		LTTNG_UST__ASYNC_SPLIT(names, key, "id=%llu " __VA_ARGS__); \
	} while (0)
#define LTTNG_UST__ASYNC_SPLIT(names, key, format, ...) \
	LTTNG_UST__MARKER(LTTNG_UST_MARKER_LEVEL, names, format, \
			  (unsigned long long)(__UINTPTR_TYPE__)(key), ##__VA_ARGS__)
#else
#define LTTNG_UST__ASYNC(names, key, ...) LTTNG_UST__MARKER(0, names, key, __VA_ARGS__)
#endif

/* clang-format on */

#if defined(__GNUC__) && !defined(__cplusplus)
#define LTTNG_UST__MARKER_LANGUAGE 'c'
/* In strict C99, glibc has a macro of this name that drops the message. The gap avoids it. */
#define LTTNG_UST__MARKER_GAP
#define LTTNG_UST__MARKER_ASSERT __extension__ _Static_assert LTTNG_UST__MARKER_GAP
#elif defined(__GNUC__) && __cplusplus >= 201103L
#define LTTNG_UST__MARKER_LANGUAGE '+'
#define LTTNG_UST__MARKER_ASSERT static_assert
#else
#define LTTNG_UST__MARKER_LANGUAGE 0
#define LTTNG_UST__MARKER_ASSERT(condition, message) (void)0
#endif

/* For the compiler's check: it is never called. GCC would warn of an empty format. */
#if LTTNG_UST__MARKER_LANGUAGE
#define LTTNG_UST__MARKER_CHECK_PRINTF(format, ...) \
	__extension__ lttng_ust__marker_check(format " ", ##__VA_ARGS__)
#ifdef __cplusplus
extern "C++"
#endif
	void
	lttng_ust__marker_check(const char *, ...) __attribute__((__format__(__printf__, 1, 2)));
#endif

#if LTTNG_UST__MARKER_LANGUAGE == 'c'
#include <lttng/marker/check-c.h>
#elif LTTNG_UST__MARKER_LANGUAGE == '+'
#include <lttng/marker/check-cxx.h>
#else
#include <lttng/marker/check-other.h>
#endif

#if LTTNG_UST__MARKER_LANGUAGE && !defined(LTTNG_UST_DISABLE) && defined(__linux__) && \
	defined(__ELF__) && defined(__LP64__) && !defined(__ANDROID__) && __STDC_HOSTED__
#include <lttng/marker/module.h>
#ifdef __cplusplus
#include <lttng/marker/site-cxx.h>
#else
#include <lttng/marker/site-c.h>
#endif
#else
#include <lttng/marker/off.h>
#endif

#endif
