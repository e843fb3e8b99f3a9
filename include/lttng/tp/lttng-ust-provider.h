/*
 * Creates the probes of the provider LTTNG_UST__PROVIDER from its header, LTTNG_UST__HEADER.
 *
 * There is no guard: a file may create several providers. The compiler looks for a quoted name in
 * this folder first, which is why every file in it has a prefix.
 */
#include <lttng/tp/lttng-ust-passes.h>

#undef LTTNG_UST__COMMIT
#if defined(LTTNG_UST_TP_IP_PARAM)
#define LTTNG_UST__COMMIT(...) \
	lttng_ust__commit_from(__VA_ARGS__, (const void *)(LTTNG_UST_TP_IP_PARAM))
#elif LTTNG_UST_COMPAT_API(0) && defined(TP_IP_PARAM)
#define LTTNG_UST__COMMIT(...) lttng_ust__commit_from(__VA_ARGS__, (const void *)(TP_IP_PARAM))
#else
#define LTTNG_UST__COMMIT(...) lttng_ust__commit(__VA_ARGS__, __builtin_return_address(0))
#endif

/* Strict C99 has a macro of this name that drops the message. */
#pragma push_macro("_Static_assert")
#undef _Static_assert

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wredundant-decls"
LTTNG_UST__ALLOW_PRIORITIES

#undef LTTNG_UST__PASS
#define LTTNG_UST__PASS LTTNG_UST__PROBES
#include LTTNG_UST__HEADER

#pragma GCC diagnostic ignored "-Wshadow"
#ifndef __cplusplus
#pragma GCC diagnostic ignored "-Wdeclaration-after-statement"
#endif

/* Sites refer to this, so that the linker takes the provider from an archive. */
extern int LTTNG_UST__OF_PROVIDER(lttng_ust_tracepoint_provider_) LTTNG_UST__PROVIDER_VISIBILITY;
int LTTNG_UST__OF_PROVIDER(lttng_ust_tracepoint_provider_);

static struct lttng_ust_provider LTTNG_UST__OF_PROVIDER(lttng_ust__provider___);

#ifdef __cplusplus
extern "C" {
#endif
/* All providers are prepared before one starts: they may share enumerations. */
LTTNG_UST__PREPARE LTTNG_UST__NOTED void LTTNG_UST__OF_PROVIDER(lttng_ust__prepare___)(void);
LTTNG_UST__START LTTNG_UST__NOTED void LTTNG_UST__OF_PROVIDER(lttng_ust__start___)(void);
#ifdef __cplusplus
}
#endif
LTTNG_UST__NOTE(LTTNG_UST__NOTE_PREPARE, LTTNG_UST__OF_PROVIDER(lttng_ust__prepare___))
LTTNG_UST__NOTE(LTTNG_UST__NOTE_START, LTTNG_UST__OF_PROVIDER(lttng_ust__start___))

void LTTNG_UST__OF_PROVIDER(lttng_ust__prepare___)(void)
{
	enum {
		LTTNG_UST__OF_PROVIDER(provider_name_differs_from_TRACEPOINT_PROVIDER___)
	};

	if (LTTNG_UST__OF_PROVIDER(lttng_ust__provider___).events)
		return;

#undef LTTNG_UST__PASS
#define LTTNG_UST__PASS LTTNG_UST__DETAILS
#include LTTNG_UST__HEADER

	static struct lttng_ust__entry lttng_ust__entries[] = {
#undef LTTNG_UST__PASS
#define LTTNG_UST__PASS LTTNG_UST__EVENTS
#include LTTNG_UST__HEADER
		{{{LTTNG_UST__NULL, LTTNG_UST__NULL, 0, 0, LTTNG_UST__NULL},
		  LTTNG_UST__NULL,
		  LTTNG_UST__NULL,
		  LTTNG_UST__NULL,
		  0},
		 LTTNG_UST__NULL}};
	static struct lttng_ust_event *lttng_ust__list[LTTNG_UST__LENGTH(lttng_ust__entries)];

	lttng_ust__list_events(&LTTNG_UST__OF_PROVIDER(lttng_ust__provider___), lttng_ust__list,
			       lttng_ust__entries);
}

/* The program goes on whatever the result. A second call changes nothing. */
void LTTNG_UST__OF_PROVIDER(lttng_ust__start___)(void)
{
	(void)lttng_ust_provider_register(&LTTNG_UST__OF_PROVIDER(lttng_ust__provider___));
}

LTTNG_UST__STOP static void LTTNG_UST__OF_PROVIDER(lttng_ust__stop___)(void)
{
	lttng_ust_provider_unload(&LTTNG_UST__OF_PROVIDER(lttng_ust__provider___));
}

#pragma GCC diagnostic pop
#pragma pop_macro("_Static_assert")

#undef LTTNG_UST__PASS
#define LTTNG_UST__PASS LTTNG_UST__DECLARE
