#include "liblttng-ust/control/recorder.h"

#include <pthread.h>
#include <string.h>

#include "common/log.h"
#include "common/wire/fields.h"
#include "liblttng-ust-common/lock.h"
#include "liblttng-ust/control/handle.h"
#include "liblttng-ust/control/settings.h"
#include "liblttng-ust/entries.h"
#include "liblttng-ust/statedump/statedump.h"

/* A request is sent once it has grown to this. */
#define BATCH_BYTES (256 << 10)

/* How long to wait for a recorder that has let one wait run out, until it answers again. */
#define IMPATIENT_MS 20

static struct link recorder = {
	.command_fd = -1, .request_fd = -1, .is_private = true, .may_block = true};

/* Over `recorder` and what follows. fork() does not take it: its holder waits for the daemon. */
static pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static uint64_t named_serial; /* the last registration whose names were told */
static bool is_overdue;
static bool must_repeat;

static int timeout_ms(void)
{
	if (is_overdue)
		return IMPATIENT_MS;
	/* With no thread to register later, not waiting would mean not recording. */
	return settings.register_timeout_ms ? settings.register_timeout_ms
					    : DEFAULT_REGISTER_TIMEOUT_MS;
}

/* Under the tracer's lock, so that a child either has the descriptor or does not know of it. */
static void set_connection(int fd)
{
	lttng_ust_lock();
	recorder.command_fd = recorder.request_fd = fd;
	lttng_ust_unlock();
}

static int connect_as(enum wire_role role)
{
	const char *address = settings.recorder_addresses;
	int fd = -ENOENT;

	while (*address && fd < 0 && fd != -EAGAIN) {
		const size_t length = strcspn(address, ":");

		fd = link_connect(address, length, role, timeout_ms());
		address += length + (address[length] == ':');
	}
	if (fd < 0)
		return fd;
	set_connection(fd);
	return 0;
}

static void disconnect(void)
{
	int fd = recorder.request_fd;

	recorder.is_broken = false;
	if (fd < 0)
		return;
	set_connection(-1);
	wire_shutdown(fd);
	wire_close(&fd);
}

static int note_outcome(int error)
{
	recorder.is_broken = error != 0;
	is_overdue = error == -EAGAIN;
	if (error)
		lttng_ust_log_debug("cannot talk to the recorder at %s: %s",
				    settings.recorder_addresses, strerrordesc_np(-error));
	return error;
}

static int exchange_request(const struct wire_buffer *request, struct wire_header *reply,
			    void *answer, size_t answer_size)
{
	struct wire_exchange exchange = wire_exchange_on(recorder.request_fd, timeout_ms());
	int result = wire_send_bytes(&exchange, request->data, request->size);

	if (!result)
		result = wire_recv_bytes(&exchange, reply, sizeof(*reply));
	if (result)
		return result;
	if (reply->type != WIRE_REPLY || reply->size != answer_size || reply->value > 0)
		return -EPROTO;
	return wire_recv_bytes(&exchange, answer, answer_size);
}

/* Completes, sends and consumes a request. */
static int ask(struct wire_buffer *request, struct wire_header *reply, void *answer,
	       size_t answer_size)
{
	int result = 0;

	wire_end(request, 0);
	if (request->failed || recorder.is_broken) {
		result = request->failed ? -ENOMEM : -EPIPE;
	} else {
		if (recorder.request_fd < 0)
			result = connect_as(WIRE_ROLE_DECLARE);
		if (!result)
			result = exchange_request(request, reply, answer, answer_size);
		note_outcome(result);
	}
	wire_buffer_fini(request);
	return result ? result : reply->value;
}

static void begin(struct wire_buffer *request, enum wire_type type, struct channel_address address)
{
	wire_begin(request, (struct wire_header){.type = type,
						 .handle = address.channel_handle,
						 .value = address.session_handle});
}

static int declare_channel(struct link *link, struct channel_address address,
			   const struct lttng_ust_schema_field *contexts, size_t count,
			   enum ring_header *header)
{
	struct wire_buffer request = {0};
	struct wire_header reply = {0};
	int result;

	(void)link;
	begin(&request, WIRE_DECLARE_CHANNEL, address);
	wire_put_fields(&request, contexts, count);
	result = ask(&request, &reply, NULL, 0);
	*header = reply.handle == LTTNG_UST_CTL_EVENT_HEADER_RECORDER ? RING_HEADER_RECORDER
								      : RING_HEADER_LARGE;
	return result;
}

static void begin_batch(struct wire_buffer *request, enum wire_type type,
			struct channel_address address)
{
	begin(request, type, address);
	wire_put_u32(request, 0);
}

static void end_batch(struct wire_buffer *request, uint32_t count)
{
	if (!request->failed)
		memcpy(request->data + sizeof(struct wire_header), &count, sizeof(count));
}

/* Adds events while they fit. Returns how many: 0 if the first is too large even alone. */
static uint32_t fill_batch(struct wire_buffer *request,
			   const struct lttng_ust_schema_event *const *schemas, size_t count)
{
	uint32_t taken = 0;

	for (; taken < count && taken < WIRE_MAX_BATCH && request->size < BATCH_BYTES; taken++) {
		const size_t size_before = request->size;

		wire_put_event(request, schemas[taken]);
		if (request->failed || request->size > WIRE_MAX_REQUEST_BYTES) {
			request->size = size_before;
			request->failed = !size_before;
			break;
		}
	}
	return taken;
}

static int declare_events(struct link *link, struct channel_address address,
			  const struct lttng_ust_schema_event *const *schemas, size_t count,
			  int64_t *ids)
{
	int result = 0;

	(void)link;
	for (size_t done = 0; done < count && !result;) {
		struct wire_buffer request = {0};
		struct wire_header reply = {0};
		uint32_t taken;

		begin_batch(&request, WIRE_DECLARE_EVENTS, address);
		taken = request.failed ? 0 : fill_batch(&request, schemas + done, count - done);
		if (!taken) {
			wire_buffer_fini(&request);
			ids[done++] = -E2BIG;
			continue;
		}
		end_batch(&request, taken);
		result = ask(&request, &reply, ids + done, taken * sizeof(*ids));
		done += taken;
	}
	return result;
}

static const struct owner_ops ops = {.register_channel = declare_channel,
				     .register_events = declare_events};

static void collect_new_names(struct wire_buffer *names)
{
	lttng_ust_lock();
	for (const struct lttng_ust_registration *r = registry_since(named_serial); r;
	     r = r->newer) {
		for (uint32_t i = 0; i < r->count; i++) {
			const char *name = r->events[i]->schema.name;

			if (name && strlen(name) <= LTTNG_UST_MAX_NAME_LENGTH)
				wire_put_text(names, name);
		}
	}
	named_serial = registry_serial();
	lttng_ust_unlock();
}

static void declare_names(void)
{
	struct wire_buffer names = {0};
	struct wire_cursor cursor;

	if (!recorder.wants_names)
		return;
	collect_new_names(&names);
	cursor = wire_cursor_over(&names);
	while (cursor.left && recorder.wants_names) {
		struct wire_buffer request = {0};
		struct wire_header reply = {0};
		uint32_t count = 0;

		begin_batch(&request, WIRE_DECLARE_NAMES, (struct channel_address){0});
		for (; cursor.left && count < WIRE_MAX_BATCH; count++)
			wire_put_text(&request, wire_get_text(&cursor, SIZE_MAX));
		end_batch(&request, count);
		recorder.wants_names = !ask(&request, &reply, NULL, 0) && reply.handle;
	}
	wire_buffer_fini(&names);
}

static void synchronize_and_unlock(void)
{
	while (recorder.owner) {
		must_repeat = false;
		owner_sync(recorder.owner);
		declare_names();
		if (!must_repeat)
			break;
	}
	disconnect();
	pthread_mutex_unlock(&lock);
}

void recorder_join(void)
{
	int result;

	pthread_mutex_lock(&lock);
	result = connect_as(WIRE_ROLE_JOIN);
	if (!result)
		result = link_open(&recorder, &ops);
	while (!result && !recorder.is_registered)
		result = link_serve(&recorder, timeout_ms());
	handles_forget(&recorder);
	if (note_outcome(result)) {
		link_close(&recorder);
		link_abandon(&recorder);
	}
	synchronize_and_unlock();
}

void recorder_events_added(void)
{
	/* EDEADLK: this thread is already in here, further up its stack. */
	if (pthread_mutex_lock(&lock))
		must_repeat = true;
	else
		synchronize_and_unlock();
}

/* Another thread of the parent may have been in the middle of a request. */
void recorder_after_fork_in_child(void)
{
	lock = (pthread_mutex_t)PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
	wire_close(&recorder.request_fd);
	recorder.command_fd = -1;
	recorder.is_broken = false;
	statedump_emit_inherited();
}
