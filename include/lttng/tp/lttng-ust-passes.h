/*
 * What each declaration of a provider's header means in each pass of lttng-ust-provider.h.
 *
 * Contract: the files of one module share struct lttng_ust__class.
 */
#ifndef LTTNG_UST_TP_PASSES_H
#define LTTNG_UST_TP_PASSES_H

#include <lttng/tracepoint.h>

/* What the instances of a class have in common. They may be in another file. */
struct lttng_ust__class {
	const struct lttng_ust_schema_field *fields;
	uint32_t field_count;
	void (*probe)(void);
	const char *signature;
};

struct lttng_ust__entry {
	struct lttng_ust_event event;
	const struct lttng_ust__class *shared; /* NULL unless the event is an instance */
};

/* Doing this at run time saves each event a relocation, and each instance three. */
static lttng_ust_notrace void lttng_ust__list_events(struct lttng_ust_provider *lttng_ust__provider,
						     struct lttng_ust_event **lttng_ust__list,
						     struct lttng_ust__entry *lttng_ust__next)
{
	lttng_ust__provider->struct_size = sizeof(*lttng_ust__provider);
	lttng_ust__provider->events = lttng_ust__list;
	for (; lttng_ust__next->event.schema.name; lttng_ust__next++) {
		struct lttng_ust_event *lttng_ust__event = &lttng_ust__next->event;

		lttng_ust__list[lttng_ust__provider->event_count++] = lttng_ust__event;
		if (!lttng_ust__next->shared)
			continue;
		lttng_ust__event->schema.fields = lttng_ust__next->shared->fields;
		lttng_ust__event->schema.field_count = lttng_ust__next->shared->field_count;
		lttng_ust__event->probe = lttng_ust__next->shared->probe;
		lttng_ust__event->signature = lttng_ust__next->shared->signature;
	}
}

/* Commits with an `ip` context of the provider's choice, which a dispatcher's must not replace. */
static __inline__ lttng_ust_notrace void
lttng_ust__commit_from(struct lttng_ust__writer *lttng_ust__out, int lttng_ust__has_hidden,
		       const struct lttng_ust_event *lttng_ust__event, const void *lttng_ust__ip)
{
	static struct lttng_ust_tracepoint lttng_ust__no_site;
	const void *lttng_ust__outer = lttng_ust__ip;
	int lttng_ust__entered = lttng_ust__module.enter &&
				 lttng_ust__module.enter(&lttng_ust__no_site, &lttng_ust__outer);

	lttng_ust__commit(lttng_ust__out, lttng_ust__has_hidden, lttng_ust__event, lttng_ust__ip);
	if (lttng_ust__entered)
		lttng_ust__module.leave(lttng_ust__outer);
}

#define LTTNG_UST__NOTED __attribute__((__used__, __visibility__("hidden")))

/* clang-format off */

/* First pass, at file scope: probes, their fields, and the default of each level and URI. */

#define LTTNG_UST__DEFINE_PROBE(id, pairs, fields, ...) \
	static lttng_ust_notrace void \
	id##___probe(void *lttng_ust__event LTTNG_UST__PARAMETERS(pairs, __VA_ARGS__)) \
	{ \
		LTTNG_UST__WALK(LTTNG_UST__CHECK, fields) \
		struct lttng_ust_stage lttng_ust__stage; \
		struct lttng_ust__writer lttng_ust__out[1] = {{ \
			&lttng_ust__stage, lttng_ust__stage.room + LTTNG_UST_STAGE_HEADROOM, \
			LTTNG_UST_STAGE_BYTES}}; \
		lttng_ust__stage.flags = LTTNG_UST__HIDDEN_IN(fields) ? \
			lttng_ust_stage_flags((struct lttng_ust_event *)lttng_ust__event) : 0; \
		LTTNG_UST__WALK(LTTNG_UST__WRITE, fields) \
		LTTNG_UST__COMMIT(lttng_ust__out, LTTNG_UST__HIDDEN_IN(fields), \
				  (struct lttng_ust_event *)lttng_ust__event); \
	} \
	LTTNG_UST__DEFINE_FIELDS(id##___fields, fields)
#define LTTNG_UST__PROBE(id, fields, ...) \
	LTTNG_UST__DEFINE_PROBE(id, LTTNG_UST__PAIRS(__VA_ARGS__), fields, __VA_ARGS__)

#define LTTNG_UST__DEFAULTS(provider, name) \
	enum { lttng_ust__level___##provider##___##name = LTTNG_UST_DEFAULT_LOGLEVEL, \
	       lttng_ust__uri___##provider##___##name = 0 };

/* In C, the function's declarations conflict if an instance's types differ from its class's. */
#define LTTNG_UST__DECLARE_CLASS(provider, name, ...) \
	extern const struct lttng_ust__class lttng_ust_class___##provider##___##name \
		LTTNG_UST__HIDDEN; \
	void lttng_ust_arguments_of_class___##provider##___##name( \
		int LTTNG_UST__PARAMETERS(LTTNG_UST__PAIRS(__VA_ARGS__), __VA_ARGS__));
#define LTTNG_UST__DEFINE_CLASS(id, ...) LTTNG_UST__DEFINE_CLASS_NOW(id, __VA_ARGS__)
#define LTTNG_UST__DEFINE_CLASS_NOW(id, ...) \
	const struct lttng_ust__class id = {id##___fields, LTTNG_UST__LENGTH(id##___fields), \
					    (void (*)(void))id##___probe, #__VA_ARGS__};

#define LTTNG_UST__PROBES_THE_EVENT(provider, name, args, fields) \
	LTTNG_UST__PROBE(LTTNG_UST__ID(lttng_ust_class___, provider, name), fields, args) \
	LTTNG_UST__DEFAULTS(provider, name)
#define LTTNG_UST__PROBES_THE_CLASS(provider, name, args, fields) \
	LTTNG_UST__CHECK_ARGUMENTS("class " #provider ":" #name, LTTNG_UST__PAIRS(args), \
				   lttng_ust_stringify(args)) \
	LTTNG_UST__DECLARE_CLASS(provider, name, args) \
	LTTNG_UST__PROBE(LTTNG_UST__ID(lttng_ust_class___, provider, name), fields, args) \
	LTTNG_UST__DEFINE_CLASS(LTTNG_UST__ID(lttng_ust_class___, provider, name), args)
#define LTTNG_UST__PROBES_THE_INSTANCE(class_provider, class_name, provider, name, args) \
	LTTNG_UST__DECLARE_CLASS(class_provider, class_name, args) \
	LTTNG_UST__DEFAULTS(provider, name)
#define LTTNG_UST__PROBES_THE_ENUM LTTNG_UST__NOTHING
#define LTTNG_UST__PROBES_THE_STRUCT LTTNG_UST__NOTHING
#define LTTNG_UST__PROBES_THE_LEVEL LTTNG_UST__NOTHING
#define LTTNG_UST__PROBES_THE_URI LTTNG_UST__NOTHING

/* Second pass, in a constructor: labels, and the levels and URIs, which shadow the defaults. */

#define LTTNG_UST__CHECK_PROVIDER(provider) \
	(void)provider_name_differs_from_TRACEPOINT_PROVIDER___##provider;

#define LTTNG_UST__DETAILS_THE_EVENT(provider, ...) LTTNG_UST__CHECK_PROVIDER(provider)
#define LTTNG_UST__DETAILS_THE_CLASS LTTNG_UST__NOTHING
#define LTTNG_UST__DETAILS_THE_INSTANCE(class_provider, class_name, provider, ...) \
	LTTNG_UST__CHECK_PROVIDER(provider)
#define LTTNG_UST__DETAILS_THE_ENUM(provider, enum_name, entries) \
	{ \
		static const struct lttng_ust_schema_label lttng_ust__labels[] = { \
			LTTNG_UST__WALK(LTTNG_UST__LABEL, entries) {LTTNG_UST__NULL, 0, 0, 0}}; \
		static const struct lttng_ust_schema_enum lttng_ust__enum = { \
			lttng_ust_stringify(provider) "_" lttng_ust_stringify(enum_name), \
			lttng_ust__labels, LTTNG_UST__LENGTH(lttng_ust__labels) - 1}; \
		LTTNG_UST__ID(lttng_ust_enum___, provider, enum_name) = lttng_ust__enum; \
	}
#define LTTNG_UST__DETAILS_THE_STRUCT LTTNG_UST__NOTHING
#define LTTNG_UST__DETAILS_THE_LEVEL(provider, name, level) \
	enum { LTTNG_UST__ID(lttng_ust__level___, provider, name) = (int)(level) };
#define LTTNG_UST__DETAILS_THE_URI(provider, name, uri) \
	static const char LTTNG_UST__ID(lttng_ust__uri___, provider, name)[] \
		__attribute__((__unused__)) = uri;

/* Third pass, in an array in that constructor: the events. */

#define LTTNG_UST__ENTRY(provider, name, fields, count, probe, signature, shared) \
	{{{#provider ":" #name, fields, count, lttng_ust__level___##provider##___##name, \
	   (const char *)lttng_ust__uri___##provider##___##name}, \
	  probe, signature, LTTNG_UST__NULL, 0}, shared},
#define LTTNG_UST__OWN_ENTRY(provider, name, ...) \
	LTTNG_UST__ENTRY(provider, name, lttng_ust_class___##provider##___##name##___fields, \
			 LTTNG_UST__LENGTH(lttng_ust_class___##provider##___##name##___fields), \
			 (void (*)(void))lttng_ust_class___##provider##___##name##___probe, \
			 #__VA_ARGS__, LTTNG_UST__NULL)

#define LTTNG_UST__EVENTS_THE_EVENT(provider, name, args, fields) \
	LTTNG_UST__OWN_ENTRY(provider, name, args)
#define LTTNG_UST__EVENTS_THE_CLASS LTTNG_UST__NOTHING
#define LTTNG_UST__EVENTS_THE_INSTANCE(class_provider, class_name, provider, name, args) \
	LTTNG_UST__ENTRY(provider, name, LTTNG_UST__NULL, 0, LTTNG_UST__NULL, LTTNG_UST__NULL, \
			 &LTTNG_UST__ID(lttng_ust_class___, class_provider, class_name))
#define LTTNG_UST__EVENTS_THE_ENUM LTTNG_UST__NOTHING
#define LTTNG_UST__EVENTS_THE_STRUCT LTTNG_UST__NOTHING
#define LTTNG_UST__EVENTS_THE_LEVEL LTTNG_UST__NOTHING
#define LTTNG_UST__EVENTS_THE_URI LTTNG_UST__NOTHING

/* clang-format on */

#define LTTNG_UST__OF_PROVIDER(prefix) LTTNG_UST__CAT(prefix, LTTNG_UST__PROVIDER)

#endif
