#include "cli/record/client.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/record/lineage.h"
#include "cli/record/refusal.h"
#include "cli/record/rules.h"
#include "common/base/log.h"
#include "common/wire/discovery.h"
#include "liblttng-ust-ctl/core/call.h"
#include "liblttng-ust-ctl/core/hello.h"
#include "liblttng-ust-ctl/core/request.h"

struct client {
	struct service *service;
	int sock;
	struct hello hello;
	uint32_t pid_ns;  /* 0 for the recorder's own */
	const char *step; /* for the message, should it fail */
};

static void report_failure(const struct client *client, int error)
{
	refusal_of_join(client->service, client->sock, &client->hello, client->step, error);
}

static int join(struct client *client)
{
	struct service *service = client->service;
	const struct options *options = service->options;
	const int sock = client->sock, session = call_create_session(sock);
	const int channel = session < 0 ? session : buffers_send(service->buffers, sock, session);
	int result = 0;

	client->step = "map the buffers in it";
	if (channel < 0)
		return channel;
	/* It only goes without names if this fails, or else the next call fails too. */
	call_with_descriptor(sock, WIRE_ADD_ROSTER, channel, (int)client->pid_ns,
			     roll_fd(service->roll));
	client->step = "add the contexts";
	for (size_t i = 0; !result && i < options->contexts.count; i++)
		result = call_add_context(sock, channel, &options->contexts.requests[i]);
	if (result)
		return result;
	client->step = "enable its events";
	result = rules_send(options, sock, channel)
			 ?: call_plain(sock, WIRE_SET_ENABLED, session, true);
	return result
		       ?: call_final(sock,
				     (inventory_learn_names(service->inventory, NULL, 0)
					      ? WIRE_WANTS_NAMES
					      : 0) |
					     (options->probes.count ? WIRE_SERVES_PROBES : 0) |
					     WIRE_WANTS_PROBLEMS);
}

static int answer_channel(struct client *client, const struct request *request)
{
	const int result = contexts_agree(&client->service->options->contexts, request->contexts,
					  request->count)
				   ? 0
				   : -EINVAL;

	if (result) {
		client->step = "use contexts whose sizes differ from the recorder's";
		report_failure(client, result);
	}
	return request_answer(client->sock, WIRE_HEADER_RECORDER, result, NULL, 0);
}

static int answer_events(const struct client *client, const struct request *request)
{
	int64_t *ids = must(calloc(request->count + 1, sizeof(*ids)));
	int result;

	inventory_declare(client->service->inventory, request->events, request->count,
			  client->pid_ns, ids);
	result = request_answer(client->sock, 0, 0, ids, request->count * sizeof(*ids));
	free(ids);
	return result;
}

static int answer_probes(const struct client *client, const struct request *request)
{
	struct buffer answer = {0};
	int result =
		probes_answer(client->service->probes, &request->body, request->passed_fd, &answer);

	result = request_answer(client->sock, 0, result, answer.data, result ? 0 : answer.size);
	buffer_fini(&answer);
	return result;
}

static int answer_problems(const struct client *client, const struct request *request)
{
	for (size_t i = 0; i < request->count; i++) {
		const char *line = request->names[i];

		if (line[0] == LOG_HOLDS)
			problems_add(client->service->problems, line + 1);
		else if (line[0] == LOG_ADVICE)
			problems_advise(client->service->problems, line + 1);
		else if (line[0] == LOG_WITHDRAWN)
			problems_withdraw(client->service->problems, line + 1);
	}
	return request_answer(client->sock, 0, 0, NULL, 0);
}

static int answer(struct client *client, const struct request *request)
{
	switch (request->header.type) {
	case WIRE_DECLARE_CHANNEL:
		return answer_channel(client, request);
	case WIRE_DECLARE_EVENTS:
		return answer_events(client, request);
	case WIRE_ASK_PROBES:
		return answer_probes(client, request);
	case WIRE_DECLARE_PROBLEMS:
		return answer_problems(client, request);
	case WIRE_ASK_NAMESPACE:
		return request_answer(client->sock, (int32_t)client->pid_ns, 0, NULL, 0);
	default:
		return request_answer(client->sock,
				      inventory_learn_names(client->service->inventory,
							    request->names, request->count),
				      0, NULL, 0);
	}
}

static int answer_next(struct client *client)
{
	struct request request;
	const int result = request_receive(client->sock, &request) ?: answer(client, &request);

	request_fini(&request);
	return result;
}

static int greet(struct client *client)
{
	const struct hello *hello = &client->hello;
	const int result =
		hello_receive_private(client->sock, client->service->token, &client->hello);

	if (result != -EACCES ||
	    memcmp(hello->message.token, DISCOVERY_NO_TOKEN, WIRE_TOKEN_LENGTH) != 0)
		return result;
	return lineage_of(hello->sender.pid) == LINEAGE_DESCENDANT ? 0 : result;
}

void client_serve(struct service *service, int sock)
{
	struct client client = {.service = service, .sock = sock};
	int result = greet(&client);

	if (result) {
		refusal_of_hello(service, &client.hello, result);
		return;
	}
	if (client.hello.message.role == WIRE_ROLE_HOLD && service->take_hold) {
		service->take_hold(sock, client.hello.sender.pid);
		return;
	}
	if ((pid_t)client.hello.message.pid != client.hello.sender.pid)
		client.pid_ns = lineage_pid_namespace(client.hello.sender.pid);
	if (client.pid_ns)
		sched_expect_foreigners(service->sched);
	if (client.hello.message.role == WIRE_ROLE_JOIN) {
		result = join(&client);
		if (result) {
			report_failure(&client, result);
			return;
		}
		service->joined++;
	}
	while (!result)
		result = answer_next(&client);
	if (result != -EPIPE)
		service->refused++;
}
