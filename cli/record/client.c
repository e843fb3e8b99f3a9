#include "cli/record/client.h"

#include <errno.h>
#include <stdlib.h>

#include <lttng/ust-error.h>

#include "cli/message.h"

/* A build may start thousands of programs that fail alike. */
#define MAX_FAILURE_MESSAGES 5

struct client {
	struct service *service;
	int sock;
	struct lttng_ust_ctl_hello hello;
	const char *step; /* for the message, should it fail */
};

static void report_failure(const struct client *client, int error)
{
	if (client->service->failed++ < MAX_FAILURE_MESSAGES)
		cli_message("process %d (%s) is not recorded: cannot %s: %s", client->hello.pid,
			    client->hello.name, client->step, lttng_ust_strerror(-error));
}

static int send_contexts(const struct client *client, struct lttng_ust_abi_object_data *channel)
{
	const struct contexts *contexts = &client->service->options->contexts;
	int result = 0;

	for (size_t i = 0; !result && i < contexts->count; i++) {
		struct lttng_ust_context_attr request = contexts->requests[i];
		struct lttng_ust_abi_object_data *object = NULL;

		result = lttng_ust_ctl_add_context(client->sock, &request, channel, &object);
		object_destroy(object);
	}
	return result;
}

static int join(struct client *client)
{
	struct service *service = client->service;
	struct lttng_ust_abi_object_data *channel = NULL;
	const int sock = client->sock, session = lttng_ust_ctl_create_session(sock);
	int result;

	client->step = "map the buffers in it";
	result = session < 0 ? session : buffers_send(service->buffers, sock, session, &channel);
	if (!result) {
		client->step = "add the contexts";
		result = send_contexts(client, channel);
	}
	if (!result) {
		client->step = "enable its events";
		result = rules_send(service->rules, sock, channel)
				 ?: lttng_ust_ctl_start_session(sock, session);
	}
	object_destroy(channel);
	return result
		       ?: lttng_ust_ctl_register_final(
				  sock, catalog_learn_names(service->catalog, NULL, 0));
}

static int answer_channel(struct client *client, const struct lttng_ust_ctl_request *request)
{
	const int result = contexts_agree(&client->service->options->contexts, request->contexts,
					  request->count)
				   ? 0
				   : -EINVAL;

	if (result) {
		client->step = "use contexts whose sizes differ from the recorder's";
		report_failure(client, result);
	}
	return lttng_ust_ctl_answer_channel(client->sock, LTTNG_UST_CTL_EVENT_HEADER_RECORDER,
					    result);
}

static int answer_events(const struct client *client, const struct lttng_ust_ctl_request *request)
{
	int64_t *ids = must(calloc(request->count + 1, sizeof(*ids)));
	int result;

	catalog_declare(client->service->catalog, request->events, request->count, ids);
	result = lttng_ust_ctl_answer_events(client->sock, ids, request->count);
	free(ids);
	return result;
}

static int answer_next(struct client *client)
{
	struct lttng_ust_ctl_request *request;
	int result = lttng_ust_ctl_recv_request(client->sock, &request);

	if (result)
		return result;
	if (request->type == LTTNG_UST_CTL_REQUEST_CHANNEL)
		result = answer_channel(client, request);
	else if (request->type == LTTNG_UST_CTL_REQUEST_EVENTS)
		result = answer_events(client, request);
	else
		result = lttng_ust_ctl_answer_names(
			client->sock, catalog_learn_names(client->service->catalog, request->names,
							  request->count));
	lttng_ust_ctl_request_destroy(request);
	return result;
}

void client_serve(struct service *service, int sock)
{
	struct client client = {.service = service, .sock = sock};
	int result = lttng_ust_ctl_recv_hello(sock, service->token, &client.hello);

	if (!result && client.hello.joining) {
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
