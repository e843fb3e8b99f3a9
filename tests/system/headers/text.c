/* Calls tracef and tracelog, and checks that errno stays. Also builds on LTTng-UST. */
#include <errno.h>

#include <lttng/tracef.h>
#include <lttng/tracelog.h>

__attribute__((format(printf, 1, 2))) static void forward(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	lttng_ust_vtracef(format, arguments);
	va_end(arguments);
	va_start(arguments, format);
	lttng_ust_vtracelog(LTTNG_UST_TRACEPOINT_LOGLEVEL_ERR, format, arguments);
	va_end(arguments);
}

int main(void)
{
	errno = ENOENT;
	tracef("plain");
	for (int width = 510; width < 514; width++)
		lttng_ust_tracef("%0*d", width, 1);
	lttng_ust_tracef("%050000d", 2);
	tracelog(LTTNG_UST_TRACEPOINT_LOGLEVEL_WARNING, "%s %d", "number", 3);
	lttng_ust_tracelog(LTTNG_UST_TRACEPOINT_LOGLEVEL_DEBUG, "quiet");
	forward("%.1f", 4.5);
	return errno != ENOENT;
}
