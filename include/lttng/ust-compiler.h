/* Compiler features, spelt the same way in C and in C++. */
#ifndef LTTNG_UST_COMPILER_H
#define LTTNG_UST_COMPILER_H

#include <assert.h>

/* Keeps a function out of -finstrument-functions. */
#define lttng_ust_notrace __attribute__((__no_instrument_function__))

#define LTTNG_UST__HIDDEN __attribute__((__visibility__("hidden")))
#define LTTNG_UST__PUBLIC __attribute__((__visibility__("default")))

#define LTTNG_UST__NOTHING(...)
#define LTTNG_UST__EMPTY
#define LTTNG_UST__PASTE(left, right) left##right
#define LTTNG_UST__CAT(left, right) LTTNG_UST__PASTE(left, right)
#define LTTNG_UST_COMPILER_COMBINE_TOKENS LTTNG_UST__CAT

#ifdef __cplusplus
#define LTTNG_UST__ASSERT static_assert
#define LTTNG_UST__NULL nullptr
#else
/* In strict C99, glibc has a macro of this name that drops the message. The gap avoids it. */
#define LTTNG_UST__ASSERT __extension__ _Static_assert LTTNG_UST__EMPTY
#define LTTNG_UST__NULL ((void *)0)
#endif

#define lttng_ust_static_assert(condition, message, identifier) \
	LTTNG_UST__ASSERT(condition, message)

#define LTTNG_UST_COMPOUND_LITERAL(type, ...) (__extension__(type[]){__VA_ARGS__})

/* Calls `start` when the object is loaded and `stop` when it is unloaded. */
#define LTTNG_UST_DECLARE_CONSTRUCTOR_DESTRUCTOR(name, start, stop, ...) \
	__attribute__((__constructor__)) __VA_ARGS__ static void LTTNG_UST__CAT( \
		lttng_ust__on_load_, name)(void) \
	{ \
		start(); \
	} \
	__attribute__((__destructor__)) __VA_ARGS__ static void LTTNG_UST__CAT( \
		lttng_ust__on_unload_, name)(void) \
	{ \
		stop(); \
	}

#endif
