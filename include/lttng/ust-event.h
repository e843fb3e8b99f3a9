/*
 * Declaring and emitting events at run time. See lttng_ust_event_create(3).
 *
 * Contract: exported symbols, and layouts compiled into applications. They never change.
 */
#ifndef LTTNG_UST_EVENT_H
#define LTTNG_UST_EVENT_H

#include <lttng/ust-schema.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__) && !defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define LTTNG_UST_API __attribute__((__visibility__("default"), __noplt__))
#else
#define LTTNG_UST_API __attribute__((__visibility__("default")))
#endif

enum lttng_ust_event_state {
	LTTNG_UST_EVENT_ENABLED = 1,
	LTTNG_UST_EVENT_WANTS_HIDDEN = 2 /* a filter or capture may read the hidden fields */
};

struct lttng_ust_route;

struct lttng_ust_event {
	struct lttng_ust_schema_event schema;
	/* For a tracepoint, `void probe(void *event, ARGS)` and the text of ARGS. Else NULL. */
	void (*probe)(void);
	const char *signature;
	/* The tracer writes these two. They start as zero. */
	const struct lttng_ust_route *route;
	int state;
};

struct lttng_ust_registration;

/* Events that come and go together. All of it must stay in place while it is registered. */
struct lttng_ust_provider {
	uint32_t struct_size;
	uint32_t event_count;
	struct lttng_ust_event *const *events;
	struct lttng_ust_registration *registration; /* the tracer's; starts as NULL */
};

/*
 * Returns 0 or a negative errno. On return the events that a session asks for are enabled.
 * An invalid event is reported and stays disabled; the others work, and the result is -EINVAL.
 */
LTTNG_UST_API int lttng_ust_provider_register(struct lttng_ust_provider *provider);

/* On return the tracer no longer refers to the provider. */
LTTNG_UST_API void lttng_ust_provider_unregister(struct lttng_ust_provider *provider);

/*
 * For destructors. Like lttng_ust_provider_unregister(), but a provider in an object that is
 * never unmapped stays, so that later destructors can still trace.
 */
LTTNG_UST_API void lttng_ust_provider_unload(struct lttng_ust_provider *provider);

/* Copies the schema and registers it as an event. Returns 0 or a negative errno. */
LTTNG_UST_API int lttng_ust_event_create(const struct lttng_ust_schema_event *schema,
					 struct lttng_ust_event **event)
	__attribute__((__warn_unused_result__));

/* NULL if an event can have this schema, else the reason why not. */
LTTNG_UST_API const char *lttng_ust_event_check(const struct lttng_ust_schema_event *schema);

/* Copies the schema of every event in the process. Free each, and the array, with free(). */
LTTNG_UST_API int lttng_ust_event_list(struct lttng_ust_schema_event ***schemas, size_t *count)
	__attribute__((__warn_unused_result__));

/* Accepts NULL. No thread may be emitting the event. */
LTTNG_UST_API void lttng_ust_event_destroy(struct lttng_ust_event *event);

static __inline__ __attribute__((__no_instrument_function__)) int
lttng_ust_event_enabled(const struct lttng_ust_event *event)
{
	return __atomic_load_n(&event->state, __ATOMIC_RELAXED) != 0;
}

/* One for each field. */
union lttng_ust_value {
	uint64_t u;         /* integer or enum */
	int64_t s;          /* integer or enum */
	double d;           /* float of either size */
	const char *string; /* NULL records "(null)" */
	struct {
		const void *data;
		size_t count; /* ignored for an array */
	} elements;
	struct {
		const union lttng_ust_value *values; /* each struct's fields in turn */
		size_t count;                        /* of structs; used for a sequence only */
	} members;
};

/* Async-signal-safe. Keeps errno. */
LTTNG_UST_API void lttng_ust_event_emit(const struct lttng_ust_event *event,
					const union lttng_ust_value *values);

#ifdef __cplusplus
}
#endif

#endif
