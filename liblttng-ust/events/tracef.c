/* The events behind lttng_ust_tracef() and lttng_ust_tracelog(). */
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <lttng/tp/lttng-ust-loglevels.h>
#include <lttng/tracepoint-types.h>

#include "liblttng-ust/emit/failure.h"
#include "liblttng-ust/events/builtin.h"

/* The public headers declare the exported functions, but would add a constructor to this file. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

#define STACK_MESSAGE_SIZE 512

struct origin {
	const char *file; /* this and the next two for tracelog only */
	int line;
	const char *function;
	void *caller;
};

typedef void tracef_probe_fn(void *, const char *, unsigned int, void *);
typedef void tracelog_probe_fn(void *, const char *, int, const char *, const char *, unsigned int,
			       void *);
typedef void call_fn(const struct lttng_ust_tracepoint_probe *, const struct origin *, const char *,
		     unsigned int);

static const char tracef_signature[] = "const char *, msg, unsigned int, len, void *, ip";
static const char tracelog_signature[] = "const char *, file, int, line, const char *, func, "
					 "const char *, msg, unsigned int, len, void *, ip";

/* The last is tracef's only field. */
static const struct lttng_ust_schema_field fields[] = {
	FIELD_SIGNED("line", int),
	FIELD_STRING("file"),
	FIELD_STRING("func"),
	{.name = "msg",
	 .kind = LTTNG_UST_KIND_SEQUENCE,
	 .size = 1,
	 .length_size = sizeof(unsigned int),
	 .flags = LTTNG_UST_FLAG_TEXT | (CHAR_MIN < 0 ? LTTNG_UST_FLAG_SIGNED : 0)},
};

/* A message that could not be formatted is NULL. */
static void commit_message(struct builtin_payload *payload, const struct lttng_ust_event *event,
			   const char *message, unsigned int length, const void *caller)
{
	BUILTIN_PUT(payload, unsigned int, length);
	if (message)
		payload->cursor =
			lttng_ust_stage_text(&payload->stage, payload->cursor, message, length);
	else
		stage_fail(&payload->stage, RING_LOSS_UNFORMATTED);
	builtin_commit(payload, event, caller);
}

static void tracef_probe(void *event, const char *message, unsigned int length, void *caller)
{
	struct builtin_payload payload;

	builtin_begin(&payload);
	commit_message(&payload, event, message, length, caller);
}

static void tracelog_probe(void *event, const char *file, int line, const char *function,
			   const char *message, unsigned int length, void *caller)
{
	struct builtin_payload payload;

	builtin_begin(&payload);
	BUILTIN_PUT(&payload, int, line);
	builtin_put_string(&payload, file);
	builtin_put_string(&payload, function);
	commit_message(&payload, event, message, length, caller);
}

static void call_tracef(const struct lttng_ust_tracepoint_probe *probe, const struct origin *origin,
			const char *message, unsigned int length)
{
	((tracef_probe_fn *)probe->func)(probe->data, message, length, origin->caller);
}

static void call_tracelog(const struct lttng_ust_tracepoint_probe *probe,
			  const struct origin *origin, const char *message, unsigned int length)
{
	((tracelog_probe_fn *)probe->func)(probe->data, origin->file, origin->line,
					   origin->function, message, length, origin->caller);
}

/* Returns `buffer`, memory for free(), or NULL. */
static __attribute__((format(printf, 3, 0))) char *
format_message(char buffer[STACK_MESSAGE_SIZE], int *length, const char *format, va_list arguments)
{
	int saved_errno = errno;
	char *message;
	va_list copy;

	va_copy(copy, arguments);
	*length = vsnprintf(buffer, STACK_MESSAGE_SIZE, format, copy);
	va_end(copy);
	if (*length < STACK_MESSAGE_SIZE)
		return *length < 0 ? NULL : buffer;
	errno = saved_errno; /* for %m */
	*length = vasprintf(&message, format, arguments);
	return *length < 0 ? NULL : message;
}

static __attribute__((format(printf, 4, 0))) void emit(const struct lttng_ust_tracepoint *site,
						       call_fn *call, const struct origin *origin,
						       const char *format, va_list arguments)
{
	const struct lttng_ust_tracepoint_probe *probe;
	const void *caller = origin->caller;
	int saved_errno = errno, length;
	char buffer[STACK_MESSAGE_SIZE];
	char *message = format_message(buffer, &length, format, arguments);

	probe = lttng_ust_tracepoint_enter((const struct lttng_ust_tracepoint *)site, &caller);
	for (; probe->func; probe++)
		call(probe, origin, message, message ? (unsigned int)length : 0);
	lttng_ust_tracepoint_leave(caller);
	if (message != buffer)
		free(message);
	errno = saved_errno;
}

#define SITE(provider, name) lttng_ust_tracepoint_lttng_ust_##provider##___##name

#define DEFINE_EVENT(provider, event, level, count) \
	EXPORT struct lttng_ust_tracepoint SITE(provider, event) = { \
		.struct_size = sizeof(struct lttng_ust_tracepoint), \
		.provider_name = "lttng_ust_" #provider, \
		.event_name = #event, \
		.signature = provider##_signature}; \
	static struct lttng_ust_event provider##_##event = { \
		.schema = {.name = "lttng_ust_" #provider ":" #event, \
			   .fields = fields + ARRAY_SIZE(fields) - (count), \
			   .field_count = (count), \
			   .loglevel = (level)}, \
		.probe = (void (*)(void))provider##_probe, \
		.signature = provider##_signature};

DEFINE_EVENT(tracef, event, LTTNG_UST_TRACEPOINT_LOGLEVEL_DEBUG, 1)

EXPORT __attribute__((format(printf, 1, 0))) void lttng_ust__vtracef(const char *format,
								     va_list arguments)
{
	emit(&SITE(tracef, event), call_tracef, &(struct origin){.caller = BUILTIN_CALLER}, format,
	     arguments);
}

EXPORT __attribute__((format(printf, 1, 2))) void lttng_ust__tracef(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	emit(&SITE(tracef, event), call_tracef, &(struct origin){.caller = BUILTIN_CALLER}, format,
	     arguments);
	va_end(arguments);
}

#define DEFINE_TRACELOG(level) \
	DEFINE_EVENT(tracelog, level, level, ARRAY_SIZE(fields)) \
	EXPORT __attribute__((format(printf, 4, 0))) void lttng_ust__vtracelog_##level( \
		const char *file, int line, const char *function, const char *format, \
		va_list arguments) \
	{ \
		emit(&SITE(tracelog, level), call_tracelog, \
		     &(struct origin){file, line, function, BUILTIN_CALLER}, format, arguments); \
	} \
	EXPORT __attribute__((format(printf, 4, 5))) void lttng_ust__tracelog_##level( \
		const char *file, int line, const char *function, const char *format, ...) \
	{ \
		va_list arguments; \
		va_start(arguments, format); \
		emit(&SITE(tracelog, level), call_tracelog, \
		     &(struct origin){file, line, function, BUILTIN_CALLER}, format, arguments); \
		va_end(arguments); \
	}

LTTNG_UST__EACH_LOGLEVEL(DEFINE_TRACELOG)

#define TRACELOG_SITE(level) (struct lttng_ust_tracepoint *)&SITE(tracelog, level),
#define TRACELOG_EVENT(level) &tracelog_##level,

/* Before the library's other constructors, so that a daemon learns of these events with the rest.
 */
__attribute__((constructor(101))) static void register_events(void)
{
	static struct lttng_ust_tracepoint *const sites[] = {
		(struct lttng_ust_tracepoint *)&SITE(tracef, event),
		LTTNG_UST__EACH_LOGLEVEL(TRACELOG_SITE)};

	lttng_ust_tracepoint_module_register(sites, ARRAY_SIZE(sites));
	BUILTIN_REGISTER(&tracef_event, LTTNG_UST__EACH_LOGLEVEL(TRACELOG_EVENT));
}
