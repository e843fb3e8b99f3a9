/*
 * What a tracepoint is to the files that call it.
 *
 * Contract: the names of a site and of its provider, the section, and the text of the signature.
 * All are those of LTTng-UST 2.13, so that objects built on either set of headers link together.
 */
#ifndef LTTNG_UST_TP_SITE_H
#define LTTNG_UST_TP_SITE_H

#include <lttng/tp/lttng-ust-arguments.h>
#include <lttng/tp/lttng-ust-module.h>
#include <lttng/tp/lttng-ust-writer.h>

/* Without `retain`, lld's --gc-sections drops what only __start_ and __stop_ symbols refer to. */
#if defined(__has_attribute)
#if __has_attribute(__retain__)
#define LTTNG_UST__KEEP __attribute__((__used__, __retain__))
#endif
#endif
#ifndef LTTNG_UST__KEEP
#define LTTNG_UST__KEEP __attribute__((__used__))
#endif

struct lttng_ust__walk {
	const void *caller;
	const struct lttng_ust_tracepoint_probe *probe;
};

/* Steps through a site's probes, and holds them in place until it returns 0. */
static __attribute__((__cold__, __unused__, __no_instrument_function__)) int
lttng_ust__next_probe(struct lttng_ust__walk *lttng_ust__at,
		      const struct lttng_ust_tracepoint *lttng_ust__site)
{
	if (lttng_ust__at->probe)
		lttng_ust__at->probe++;
	else if (lttng_ust__module.enter)
		lttng_ust__at->probe =
			lttng_ust__module.enter(lttng_ust__site, &lttng_ust__at->caller);
	else
		return 0;
	if (lttng_ust__at->probe->func)
		return 1;
	lttng_ust__module.leave(lttng_ust__at->caller);
	return 0;
}

/* The `asm` hides from the compiler that the site's declared type ends before that member. */
LTTNG_UST__INLINE const struct lttng_ust_tracepoint_probe *
lttng_ust__direct_probe(const struct lttng_ust_tracepoint *lttng_ust__site)
{
	__asm__("" : "+r"(lttng_ust__site));
	return &((const struct lttng_ust_direct_tracepoint *)lttng_ust__site)->direct;
}

#define LTTNG_UST__IS_ON(site) \
	__builtin_expect(__atomic_load_n(&(site).state, __ATOMIC_RELAXED) != 0, 0)
#define LTTNG_UST__IF_BUILT_IN(call) call

/* clang-format off */

#define LTTNG_UST__SITE(provider, name, ...) \
	LTTNG_UST__SITE_OF_PAIRS(provider, name, LTTNG_UST__PAIRS(__VA_ARGS__), __VA_ARGS__)
#define LTTNG_UST__SITE_OF_PAIRS(provider, name, pairs, ...) \
	LTTNG_UST__CHECK_ARGUMENTS(#provider ":" #name, pairs, #__VA_ARGS__) \
	LTTNG_UST__ASSERT(sizeof(#provider #name) <= LTTNG_UST_MAX_NAME_LENGTH, \
			  #provider ":" #name ": the name is longer than 255 characters"); \
	LTTNG_UST__DECLARE_SITE(lttng_ust_tracepoint_##provider##___##name, \
				lttng_ust_tracepoint_cb_##provider##___##name, \
				(LTTNG_UST__PARAMETERS(pairs, __VA_ARGS__)), \
				(LTTNG_UST__ARGUMENTS(pairs, __VA_ARGS__))) \
	LTTNG_UST__MAYBE_DEFINE_SITE(lttng_ust_tracepoint_##provider##___##name, provider, #name, \
				     #__VA_ARGS__)

/*
 * `call` makes one indirect call: to the only probe, or to a function that calls each. The first
 * `asm` keeps that function out of line, and the second prevents a tail call. Either would make
 * the return address, which is the `ip` context, point outside the caller.
 */
#define LTTNG_UST__DECLARE_SITE(site, call, parameters, arguments) \
	extern struct lttng_ust_tracepoint site LTTNG_UST__SITE_VISIBILITY; \
	typedef void (*site##___probe)(void * LTTNG_UST__UNWRAP parameters); \
	static __inline__ __attribute__((__cold__, __unused__, __no_instrument_function__)) void \
	site##___dispatch(void *lttng_ust__data __attribute__((__unused__)) \
			  LTTNG_UST__UNWRAP parameters) \
	{ \
		struct lttng_ust__walk lttng_ust__at = {__builtin_return_address(0), LTTNG_UST__NULL}; \
		while (lttng_ust__next_probe(&lttng_ust__at, &site)) \
			((site##___probe)lttng_ust__at.probe->func)( \
				lttng_ust__at.probe->data LTTNG_UST__UNWRAP arguments); \
	} \
	LTTNG_UST__INLINE void call(LTTNG_UST__PROTOTYPE parameters) \
	{ \
		site##___probe lttng_ust__function = site##___dispatch; \
		void *lttng_ust__data = LTTNG_UST__NULL; \
		if (__builtin_expect(__atomic_load_n(&site.state, __ATOMIC_ACQUIRE) == \
				     LTTNG_UST_TRACEPOINT_DIRECT, 1)) { \
			const struct lttng_ust_tracepoint_probe *lttng_ust__only = \
				lttng_ust__direct_probe(&site); \
			lttng_ust__function = (site##___probe)lttng_ust__only->func; \
			lttng_ust__data = lttng_ust__only->data; \
		} \
		__asm__("" : "+r"(lttng_ust__function)); \
		lttng_ust__function(lttng_ust__data LTTNG_UST__UNWRAP arguments); \
		__asm__ __volatile__(""); \
	}

/*
 * The site is an alias, so that it has LTTng-UST's type and the larger size. Both are weak, so that
 * more than one file may define LTTNG_UST_TRACEPOINT_DEFINE. Outside a section of their own, GCC's
 * AddressSanitizer would take all that lies past the alias for a red zone.
 */
#define LTTNG_UST__SITE_SECTION __attribute__((__section__(".data.lttng_ust_sites")))
#define LTTNG_UST__DEFINE_SITE(site, provider, name, signature) \
	_Pragma("GCC diagnostic push") \
	_Pragma("GCC diagnostic ignored \"-Wredundant-decls\"") \
	extern int lttng_ust_tracepoint_provider_##provider LTTNG_UST__PROVIDER_VISIBILITY; \
	extern struct lttng_ust_direct_tracepoint site##___whole __asm__(#site "___whole") \
		LTTNG_UST__ONE_PER_MODULE; \
	LTTNG_UST__SITE_SECTION __attribute__((__aligned__(sizeof(void *)))) \
	struct lttng_ust_direct_tracepoint site##___whole = { \
		{sizeof(struct lttng_ust_direct_tracepoint), #provider, name, 0, LTTNG_UST__NULL, \
		 LTTNG_UST__REQUIRE(lttng_ust_tracepoint_provider_##provider), signature}, \
		{LTTNG_UST__NULL, LTTNG_UST__NULL}}; \
	extern struct lttng_ust_tracepoint site LTTNG_UST__SITE_SECTION \
		__attribute__((__weak__, __alias__(#site "___whole"))); \
	_Pragma("GCC diagnostic pop") \
	static struct lttng_ust_tracepoint *site##___entry LTTNG_UST__KEEP \
		__attribute__((__section__("lttng_ust_tracepoints_ptrs"))) = &site;

/* clang-format on */

#endif
