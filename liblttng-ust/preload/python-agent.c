/* liblttng-ust-python-agent: the event behind the lttngust package's log handler. */
#include "liblttng-ust/events/builtin.h"

BUILTIN_EVENT(event, "lttng_python:event", FIELD_STRING("asctime"), FIELD_STRING("msg"),
	      FIELD_STRING("logger_name"), FIELD_STRING("funcName"),
	      FIELD_UNSIGNED("lineno", unsigned int), FIELD_UNSIGNED("int_loglevel", unsigned int),
	      FIELD_UNSIGNED("thread", unsigned int), FIELD_STRING("threadName"));

/* Called through ctypes. */
EXPORT void py_tracepoint(const char *time, const char *message, const char *logger,
			  const char *function, unsigned int line, unsigned int level,
			  unsigned int thread, const char *thread_name);

void py_tracepoint(const char *time, const char *message, const char *logger, const char *function,
		   unsigned int line, unsigned int level, unsigned int thread,
		   const char *thread_name)
{
	const union lttng_ust_value values[] = {
		{.string = time}, {.string = message}, {.string = logger}, {.string = function},
		{.u = line},      {.u = level},        {.u = thread},      {.string = thread_name},
	};

	if (lttng_ust_event_enabled(&event))
		lttng_ust_event_emit(&event, values);
}

__attribute__((constructor)) static void init(void)
{
	BUILTIN_REGISTER(&event);
}
