/* Emits the event of temporaries_tp.h. */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "temporaries_tp.h"

int main()
{
	lttng_ust_tracepoint(temporaries, event, std::string(40, 'x'), mode::on);
	return 0;
}
