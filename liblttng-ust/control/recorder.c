#include "liblttng-ust/control/recorder.h"

#include <pthread.h>
#include <string.h>

#include "common/base/log.h"
#include "common/wire/fields.h"
#include "liblttng-ust-common/lock.h"
#include "liblttng-ust/control/link/handle.h"
#include "liblttng-ust/control/link/settings.h"
#include "liblttng-ust/events/statedump/statedump.h"
#include "liblttng-ust/own/work.h"
#include "liblttng-ust/session/entries.h"

/* A request is sent once it has grown to this. */
#define BATCH_BYTES (256 << 10)

/* How long to wait for a recorder that has let one wait run out, until it answers again. */
#define IMPATIENT_MS 20

struct recorder {
	struct link link;
	struct recorder *next;
	char addresses[3 * SETTINGS_ADDRESS_BYTES];
	char token[WIRE_TOKEN_LENGTH + 1];
	uint64_t named_serial; /* the last registration whose names were told */
	bool is_overdue;       /* atomic */
};

/*
 * Over the recorders and `must_repeat`. fork() does not take it: its holder waits for a daemon.
 * So the list, oldest first, is changed under the tracer's lock too.
 */
static pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static struct recorder *recorders;
static bool must_repeat;

static struct recorder *recorder_of(struct link *link)
{
	return CONTAINER_OF(link, struct recorder, link);
}

static int timeout_ms(const struct recorder *recorder)
{
	if (__atomic_load_n(&recorder->is_overdue, __ATOMIC_RELAXED))
		return IMPATIENT_MS;
	/* With no thread to register later, not waiting would mean not recording. */
	return settings.register_timeout_ms ? settings.register_timeout_ms
					    : DEFAULT_REGISTER_TIMEOUT_MS;
}

/* Under the tracer's lock, so that a child either has the descriptor or does not know of it. */
static void set_connection(struct recorder *recorder, int fd)
{
	lttng_ust_lock();
	recorder->link.command_fd = recorder->link.request_fd = fd;
	lttng_ust_unlock();
}

/* Returns a descriptor or a negative errno. */
static int dial(const struct recorder *recorder, enum wire_role role)
{
	const char *address = recorder->addresses;
	int fd = -ENOENT;

	while (*address && fd < 0 && fd != -EAGAIN) {
		const size_t length = strcspn(address, ":");

		fd = link_connect(address, length, role, recorder->token, timeout_ms(recorder));
		address += length + (address[length] == ':');
	}
	return fd;
}

static void hang_up(int fd)
{
	wire_shutdown(fd);
	wire_close(&fd);
}

static int connect_as(struct recorder *recorder, enum wire_role role)
{
	const int fd = dial(recorder, role);

	if (fd < 0)
		return fd;
	set_connection(recorder, fd);
	return 0;
}

static void disconnect(struct recorder *recorder)
{
	const int fd = recorder->link.request_fd;

	recorder->link.is_broken = false;
	if (fd < 0)
		return;
	set_connection(recorder, -1);
	hang_up(fd);
}

static int note_outcome(struct recorder *recorder, int error)
{
	__atomic_store_n(&recorder->is_overdue, error == -EAGAIN, __ATOMIC_RELAXED);
	if (error)
		lttng_ust_log_debug("cannot talk to the recorder at %s: %s", recorder->addresses,
				    strerrordesc_np(-error));
	return error;
}

static int exchange_request(const struct recorder *recorder, const struct buffer *request,
			    struct wire_header *reply, void *answer, size_t answer_size)
{
	struct wire_exchange exchange =
		wire_exchange_on(recorder->link.request_fd, timeout_ms(recorder));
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
static int ask(struct recorder *recorder, struct buffer *request, struct wire_header *reply,
	       void *answer, size_t answer_size)
{
	int result = 0;

	wire_end(request, 0);
	if (request->failed || recorder->link.is_broken) {
		result = request->failed ? -ENOMEM : -EPIPE;
	} else {
		if (recorder->link.request_fd < 0)
			result = connect_as(recorder, WIRE_ROLE_DECLARE);
		if (!result)
			result = exchange_request(recorder, request, reply, answer, answer_size);
		recorder->link.is_broken = note_outcome(recorder, result);
	}
	buffer_fini(request);
	return result ? result : reply->value;
}

static void begin(struct buffer *request, enum wire_type type, struct channel_address address)
{
	wire_begin(request, (struct wire_header){.type = type,
						 .handle = address.channel_handle,
						 .value = address.session_handle});
}

static int declare_channel(struct link *link, struct channel_address address,
			   const struct lttng_ust_schema_field *contexts, size_t count,
			   enum ring_header *header)
{
	struct buffer request = {0};
	struct wire_header reply = {0};
	int result;

	begin(&request, WIRE_DECLARE_CHANNEL, address);
	wire_put_fields(&request, contexts, count);
	result = ask(recorder_of(link), &request, &reply, NULL, 0);
	*header = reply.handle == WIRE_HEADER_RECORDER ? RING_HEADER_RECORDER : RING_HEADER_LARGE;
	return result;
}

static void begin_batch(struct buffer *request, enum wire_type type, struct channel_address address)
{
	begin(request, type, address);
	wire_put_u32(request, 0);
}

static void end_batch(struct buffer *request, uint32_t count)
{
	if (!request->failed)
		memcpy(request->data + sizeof(struct wire_header), &count, sizeof(count));
}

/* Adds events while they fit. Returns how many: 0 if the first is too large even alone. */
static uint32_t fill_batch(struct buffer *request,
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

	for (size_t done = 0; done < count && !result;) {
		struct buffer request = {0};
		struct wire_header reply = {0};
		uint32_t taken;

		begin_batch(&request, WIRE_DECLARE_EVENTS, address);
		taken = request.failed ? 0 : fill_batch(&request, schemas + done, count - done);
		if (!taken) {
			buffer_fini(&request);
			ids[done++] = -E2BIG;
			continue;
		}
		end_batch(&request, taken);
		result = ask(recorder_of(link), &request, &reply, ids + done, taken * sizeof(*ids));
		done += taken;
	}
	return result;
}

static const struct owner_ops ops = {.register_channel = declare_channel,
				     .register_events = declare_events,
				     .dump_state = statedump_emit};

static void collect_new_names(struct recorder *recorder, struct buffer *names)
{
	lttng_ust_lock();
	for (const struct lttng_ust_registration *r = registry_since(recorder->named_serial); r;
	     r = r->newer) {
		for (uint32_t i = 0; i < r->count; i++) {
			const char *name = r->events[i]->schema.name;

			if (name && strlen(name) <= LTTNG_UST_MAX_NAME_LENGTH)
				wire_put_text(names, name);
		}
	}
	recorder->named_serial = registry_serial();
	lttng_ust_unlock();
}

static void declare_names(struct recorder *recorder)
{
	struct buffer names = {0};
	struct wire_cursor cursor;

	if (!recorder->link.wants_names)
		return;
	collect_new_names(recorder, &names);
	cursor = wire_cursor_over(&names);
	while (cursor.left && recorder->link.wants_names) {
		struct buffer request = {0};
		struct wire_header reply = {0};
		uint32_t count = 0;

		begin_batch(&request, WIRE_DECLARE_NAMES, (struct channel_address){0});
		for (; cursor.left && count < WIRE_MAX_BATCH; count++)
			wire_put_text(&request, wire_get_text(&cursor, SIZE_MAX));
		end_batch(&request, count);
		recorder->link.wants_names =
			!ask(recorder, &request, &reply, NULL, 0) && reply.handle;
	}
	buffer_fini(&names);
}

static void synchronize_and_unlock(void)
{
	do {
		must_repeat = false;
		for (struct recorder *recorder = recorders; recorder; recorder = recorder->next) {
			owner_sync(recorder->link.owner);
			declare_names(recorder);
		}
	} while (must_repeat);
	for (struct recorder *recorder = recorders; recorder; recorder = recorder->next)
		disconnect(recorder);
	pthread_mutex_unlock(&lock);
}

static void destroy(struct recorder *recorder)
{
	disconnect(recorder);
	link_close(&recorder->link);
	link_abandon(&recorder->link);
	free(recorder);
}

/* Puts `new` where `old` is in the list. NULL stands for the list's end. */
static void replace(const struct recorder *old, struct recorder *new)
{
	struct recorder **place = &recorders;

	lttng_ust_lock();
	while (*place != old)
		place = &(*place)->next;
	*place = new;
	lttng_ust_unlock();
}

static int join(struct recorder *recorder)
{
	int result = connect_as(recorder, WIRE_ROLE_JOIN);

	if (!result)
		result = link_open(&recorder->link, &ops);
	while (!result && !recorder->link.is_registered)
		result = link_serve(&recorder->link, timeout_ms(recorder));
	handles_forget(&recorder->link);
	return note_outcome(recorder, result);
}

int lttng_ust_private_recorder_open(const char *addresses, const char *token,
				    struct recorder **result)
{
	OWN_WORK;
	struct recorder *recorder;
	int error;

	if (strlen(addresses) >= sizeof(recorder->addresses) || strlen(token) != WIRE_TOKEN_LENGTH)
		return -EINVAL;
	recorder = calloc(1, sizeof(*recorder));
	if (!recorder)
		return -ENOMEM;
	recorder->link = (struct link){
		.command_fd = -1, .request_fd = -1, .is_private = true, .may_block = true};
	stpcpy(recorder->addresses, addresses);
	stpcpy(recorder->token, token);
	error = join(recorder);
	if (error) {
		destroy(recorder);
		return error;
	}
	pthread_mutex_lock(&lock);
	replace(NULL, recorder);
	synchronize_and_unlock();
	*result = recorder;
	return 0;
}

void lttng_ust_private_recorder_close(struct recorder *recorder)
{
	OWN_WORK;

	pthread_mutex_lock(&lock);
	replace(recorder, recorder->next);
	pthread_mutex_unlock(&lock);
	destroy(recorder);
}

struct recorder *lttng_ust_private_recorder_of_probes(void)
{
	struct recorder *recorder;

	lttng_ust_lock();
	for (recorder = recorders; recorder && !recorder->link.serves_probes;)
		recorder = recorder->next;
	lttng_ust_unlock();
	return recorder;
}

/* On a connection of its own and under no lock, since the caller may hold the loader's. */
int lttng_ust_private_recorder_ask(struct recorder *recorder, const struct buffer *question,
				   int passed_fd, struct buffer *answer)
{
	const int fd = question->failed ? -ENOMEM : dial(recorder, WIRE_ROLE_DECLARE);
	struct wire_exchange exchange = wire_exchange_on(fd, timeout_ms(recorder));
	struct wire_header header = {.type = WIRE_ASK_PROBES, .size = question->size};
	int result;

	if (fd < 0)
		return note_outcome(recorder, fd);
	result = wire_send(&exchange, header, question->data, passed_fd);
	if (!result)
		result = wire_recv(&exchange, &header, answer, WIRE_MAX_REQUEST_BYTES, NULL);
	hang_up(fd);
	return note_outcome(recorder, result) ?: header.value;
}

bool recorders_start(void)
{
	const char *addresses = secure_getenv(WIRE_ADDRESS_VARIABLE);
	const char *token = secure_getenv(WIRE_TOKEN_VARIABLE);
	struct recorder *recorder;

	if (!addresses || !*addresses)
		return false;
	if (lttng_ust_private_recorder_open(addresses, token ? token : "", &recorder) != -EINVAL)
		return true;
	lttng_ust_log_error("ignoring %s: it is too long, or %s is not %d characters",
			    WIRE_ADDRESS_VARIABLE, WIRE_TOKEN_VARIABLE, WIRE_TOKEN_LENGTH);
	return false;
}

void recorders_events_added(void)
{
	/* EDEADLK: this thread is already in here, further up its stack. */
	if (pthread_mutex_lock(&lock))
		must_repeat = true;
	else
		synchronize_and_unlock();
}

/* Another thread of the parent may have been in the middle of a request. */
void recorders_after_fork_in_child(void)
{
	lock = (pthread_mutex_t)PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
	for (struct recorder *recorder = recorders; recorder; recorder = recorder->next) {
		wire_close(&recorder->link.request_fd);
		recorder->link.command_fd = -1;
		recorder->link.is_broken = false;
	}
	if (recorders)
		statedump_emit_inherited();
}
