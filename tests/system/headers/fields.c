/* Emits every event of fields_tp.h. Valid as C99 and as C++11. */
#include <arpa/inet.h>

#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "fields_tp.h"

int main(void)
{
	static const int16_t numbers[] = {0x0102, -2, 3};
	static char long_text[3001];

	memset(long_text, 'x', sizeof(long_text) - 1);
	lttng_ust_tracepoint(fields, empty);
	lttng_ust_tracepoint(fields, constant, );
	lttng_ust_tracepoint(fields, scalars, -2, htonl(0x01020304), 1.5, (void *)0x1234);
	lttng_ust_tracepoint(fields, strings, "caf\xc3\xa9", 0);
	lttng_ust_tracepoint(fields, strings, NULL, 0);
	lttng_ust_tracepoint(fields, strings, long_text, 0);
	lttng_ust_tracepoint(fields, arrays, numbers, "hello");
	lttng_ust_tracepoint(fields, sequences, numbers, "hello", 2);
	lttng_ust_tracepoint(fields, sequences, numbers, "hello", 0);
	lttng_ust_tracepoint(fields, wall, 0);
	lttng_ust_tracepoint(fields, wall, -5);
	lttng_ust_tracepoint(fields, wall, 15);
	if (lttng_ust_tracepoint_enabled(fields, door))
		lttng_ust_do_tracepoint(fields, door, 20);
	lttng_ust_tracepoint(fields, hidden, 1, numbers, "one");
	lttng_ust_tracepoint(fields, hidden, 2, numbers, "two");
	return 0;
}
