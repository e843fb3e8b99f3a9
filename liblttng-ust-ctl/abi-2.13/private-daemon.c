/* What an application declares to a private daemon. */
#include <errno.h>
#include <stdlib.h>

#include <lttng/ust-ctl-daemon.h>

#include "liblttng-ust-ctl/core/request.h"

_Static_assert((int)WIRE_HEADER_RECORDER == LTTNG_UST_CTL_EVENT_HEADER_RECORDER,
	       "the headers are numbered alike");

struct whole_request {
	struct lttng_ust_ctl_request visible;
	struct request core;
};

static int show(const struct request *request, struct lttng_ust_ctl_request *visible)
{
	*visible = (struct lttng_ust_ctl_request){.session = request->header.value,
						  .channel = request->header.handle,
						  .count = request->count,
						  .contexts = request->contexts,
						  .events = request->events,
						  .names = request->names};
	switch (request->header.type) {
	case WIRE_DECLARE_CHANNEL:
		visible->type = LTTNG_UST_CTL_REQUEST_CHANNEL;
		return 0;
	case WIRE_DECLARE_EVENTS:
		visible->type = LTTNG_UST_CTL_REQUEST_EVENTS;
		return 0;
	case WIRE_DECLARE_NAMES:
		visible->type = LTTNG_UST_CTL_REQUEST_NAMES;
		visible->session = visible->channel = -1;
		return 0;
	default:
		return -EPROTO;
	}
}

int lttng_ust_ctl_recv_request(int sock, struct lttng_ust_ctl_request **request)
{
	struct whole_request *whole;
	int result;

	if (!request)
		return -EINVAL;
	whole = malloc(sizeof(*whole));
	if (!whole)
		return -ENOMEM;
	result = request_receive(sock, &whole->core) ?: show(&whole->core, &whole->visible);
	if (result)
		lttng_ust_ctl_request_destroy(&whole->visible);
	else
		*request = &whole->visible;
	return result;
}

void lttng_ust_ctl_request_destroy(struct lttng_ust_ctl_request *request)
{
	struct whole_request *whole = (struct whole_request *)request;

	if (whole)
		request_fini(&whole->core);
	free(whole);
}

int lttng_ust_ctl_answer_channel(int sock, enum lttng_ust_ctl_event_header header, int result)
{
	return request_answer(sock, header, result, NULL, 0);
}

int lttng_ust_ctl_answer_events(int sock, const int64_t *ids, size_t count)
{
	if (count > WIRE_MAX_BATCH || (count && !ids))
		return -EINVAL;
	return request_answer(sock, 0, 0, ids, count * sizeof(*ids));
}

int lttng_ust_ctl_answer_names(int sock, bool want_more)
{
	return request_answer(sock, want_more, 0, NULL, 0);
}
