#include "cli/record/session.h"

bool session_start(struct session *session, const struct options *options,
		   const struct trace_clock *clock, struct sink *sink, admission *admits)
{
	struct service *service = &session->service;
	struct stream_setup setup = {.sink = sink, .clock = clock};

	*service = (struct service){.options = options,
				    .inventory = &session->inventory,
				    .problems = problems_create(),
				    .probes = probes_create(&options->probes)};
	if (!inventory_init(&session->inventory, options, sink, clock))
		return false;
	setup.layouts = session->inventory.layouts;
	setup.roll = service->roll = roll_create(sink, clock);
	if (options->sched) {
		service->sched =
			sched_start(&session->inventory, clock, consumer_default_stream_count());
		if (!service->sched)
			return false;
	}
	service->buffers = buffers_create(options, &setup, service->sched);
	if (!service->buffers)
		return false;
	session->server = server_start(service, admits);
	if (!session->server)
		buffers_finish(service->buffers);
	return session->server;
}

struct totals session_finish(struct session *session)
{
	server_stop(session->server);
	return buffers_finish(session->service.buffers);
}
