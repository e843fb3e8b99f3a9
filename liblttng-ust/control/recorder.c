#include "liblttng-ust/control/recorder.h"

#include <pthread.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/base/log.h"
#include "common/base/sandbox.h"
#include "common/wire/fields.h"
#include "liblttng-ust-common/lock.h"
#include "liblttng-ust/context/naming.h"
#include "liblttng-ust/control/discovery.h"
#include "liblttng-ust/control/link/handle.h"
#include "liblttng-ust/control/link/settings.h"
#include "liblttng-ust/control/retry.h"
#include "liblttng-ust/events/statedump/statedump.h"
#include "liblttng-ust/own/agent.h"
#include "liblttng-ust/own/work.h"
#include "liblttng-ust/session/entries.h"

/* A request is sent once it has grown to this. */
#define BATCH_BYTES (256 << 10)

/* How long to wait for a recorder that has let one wait run out, until it answers again. */
#define IMPATIENT_MS 20
#define SLOW_ANSWER_MS 60000 /* for looking up probes in a large program */

struct contact {
	char addresses[3 * SETTINGS_ADDRESS_BYTES];
	char token[WIRE_TOKEN_LENGTH + 1];
};

struct recorder {
	struct link link;
	struct recorder *next;
	struct contact contact;
	struct log_entry *problems; /* that it has not been told yet */
	int error;                  /* of the last exchange */
	bool is_retrying;           /* the connection is in the table of a thread of ours */
	uint64_t named_serial;      /* the last registration whose names were told */
	bool is_overdue;            /* atomic */
};

/*
 * Over the recorders and `must_repeat`. fork() does not take it: its holder waits for a daemon.
 * So the list, oldest first, is changed under the tracer's lock too.
 */
static pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static struct recorder *recorders;
static bool must_repeat;

/* The recorder that the process started under, and whether it has yet to answer. */
static struct contact first_contact;
static bool is_awaited; /* atomic */

static struct recorder *recorder_of(struct link *link)
{
	return CONTAINER_OF(link, struct recorder, link);
}

/* With no thread to register later, not waiting would mean not recording. */
static int full_timeout_ms(void)
{
	return settings.register_timeout_ms ?: DEFAULT_REGISTER_TIMEOUT_MS;
}

static int timeout_ms(const struct recorder *recorder)
{
	return __atomic_load_n(&recorder->is_overdue, __ATOMIC_RELAXED) ? IMPATIENT_MS
									: full_timeout_ms();
}

/* Under the tracer's lock, so that a child either has the descriptor or does not know of it. */
static void set_connection(struct recorder *recorder, int fd)
{
	lttng_ust_lock();
	recorder->is_retrying |= retry_is_current() || agent_is_current();
	recorder->link.command_fd = recorder->link.request_fd = fd;
	recorder->is_retrying &= fd >= 0;
	lttng_ust_unlock();
}

/* Returns a descriptor or a negative errno. */
static int dial(const struct contact *contact, enum wire_role role, int patience_ms)
{
	const char *address = contact->addresses;
	int fd = -ENOENT;

	if (!SANDBOX_PERMITS(SYS_socket, SYS_connect, SYS_sendmsg, SYS_recvmsg, SYS_ppoll))
		return -EPERM;
	while (*address && fd < 0 && fd != -EAGAIN) {
		const size_t length = strcspn(address, ":");

		fd = link_connect(address, length, role, contact->token, patience_ms);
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
	const int fd = dial(&recorder->contact, role, timeout_ms(recorder));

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
		lttng_ust_log_debug("cannot talk to the recorder at %s: %s",
				    recorder->contact.addresses, strerrordesc_np(-error));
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
		result = request->failed ? -ENOMEM : recorder->error;
	} else {
		if (recorder->link.request_fd < 0)
			result = connect_as(recorder, WIRE_ROLE_DECLARE);
		if (!result)
			result = exchange_request(recorder, request, reply, answer, answer_size);
		recorder->error = note_outcome(recorder, result);
		recorder->link.is_broken = result;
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

static void forget_problems(struct recorder *recorder, const struct log_entry *end)
{
	while (recorder->problems != end) {
		struct log_entry *entry = recorder->problems;

		recorder->problems = entry->next;
		free(entry);
	}
}

static void declare_problems(struct recorder *recorder)
{
	struct log_entry **end = &recorder->problems, *entry;
	struct buffer request = {0};
	struct wire_header reply = {0};
	uint32_t count = 0;

	if (!recorder->link.wants_problems)
		return;
	while (*end)
		end = &(*end)->next;
	*end = lttng_ust_private_log_take();
	if (!recorder->problems)
		return;
	begin_batch(&request, WIRE_DECLARE_PROBLEMS, (struct channel_address){0});
	for (entry = recorder->problems; entry && count < WIRE_MAX_BATCH;
	     entry = entry->next, count++)
		wire_put_text(&request, entry->line);
	end_batch(&request, count);
	if (!ask(recorder, &request, &reply, NULL, 0))
		forget_problems(recorder, entry);
}

/* Whether waiting, or another table of descriptors, may get the answer that was missed. */
static bool is_behind(const struct recorder *recorder)
{
	return recorder->error == -EAGAIN || (recorder->error == -EMFILE && !retry_is_current());
}

static void catch_up(void);

static void synchronize_and_unlock(void)
{
	bool must_retry = false;

	do {
		must_repeat = false;
		for (struct recorder *recorder = recorders; recorder; recorder = recorder->next) {
			owner_sync(recorder->link.owner);
			declare_names(recorder);
			declare_problems(recorder);
		}
	} while (must_repeat);
	for (struct recorder *recorder = recorders; recorder; recorder = recorder->next) {
		must_retry |= is_behind(recorder);
		disconnect(recorder);
	}
	pthread_mutex_unlock(&lock);
	if (must_retry)
		retry_start(catch_up);
}

static void destroy(struct recorder *recorder)
{
	disconnect(recorder);
	link_close(&recorder->link);
	link_abandon(&recorder->link);
	forget_problems(recorder, NULL);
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

/* The recorder finds this later, and so knows that we ran on without it. */
static void give_up(int fd)
{
	struct wire_exchange exchange = wire_exchange_on(fd, 0);

	if (wire_send(&exchange, (struct wire_header){.type = WIRE_REPLY, .value = -ETIMEDOUT},
		      NULL, -1))
		lttng_ust_log_debug("cannot tell the recorder that it was too slow");
}

static int join(struct recorder *recorder)
{
	int result = connect_as(recorder, WIRE_ROLE_JOIN);

	if (!result)
		result = link_open(&recorder->link, &ops);
	while (!result && !recorder->link.is_registered)
		result = link_serve(&recorder->link, timeout_ms(recorder));
	if (result == -EAGAIN)
		give_up(recorder->link.command_fd);
	handles_forget(&recorder->link);
	return note_outcome(recorder, result);
}

int lttng_ust_private_recorder_open(const char *addresses, const char *token,
				    struct recorder **result)
{
	OWN_WORK;
	struct recorder *recorder;
	int error;

	if (strlen(addresses) >= sizeof(recorder->contact.addresses) ||
	    strlen(token) != WIRE_TOKEN_LENGTH)
		return -EINVAL;
	recorder = calloc(1, sizeof(*recorder));
	if (!recorder)
		return -ENOMEM;
	recorder->link = (struct link){
		.command_fd = -1, .request_fd = -1, .is_private = true, .may_block = true};
	stpcpy(recorder->contact.addresses, addresses);
	stpcpy(recorder->contact.token, token);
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
				   int passed_fd, bool is_slow, struct buffer *answer)
{
	const int fd = question->failed
			       ? -ENOMEM
			       : dial(&recorder->contact, WIRE_ROLE_DECLARE, timeout_ms(recorder));
	struct wire_exchange exchange = wire_exchange_on(fd, timeout_ms(recorder));
	struct wire_header header = {.type = WIRE_ASK_PROBES, .size = question->size};
	int result;

	if (fd < 0)
		return note_outcome(recorder, fd);
	if (is_slow && exchange.timeout_ms > IMPATIENT_MS && exchange.timeout_ms < SLOW_ANSWER_MS)
		exchange.timeout_ms = SLOW_ANSWER_MS;
	result = wire_send(&exchange, header, question->data, passed_fd);
	if (!result)
		result = wire_recv(&exchange, &header, answer, WIRE_MAX_REQUEST_BYTES, NULL);
	hang_up(fd);
	return note_outcome(recorder, result) ?: header.value;
}

int lttng_ust_private_recorder_hold(const struct recorder *recorder)
{
	return dial(&recorder->contact, WIRE_ROLE_HOLD, timeout_ms(recorder));
}

void lttng_ust_private_recorder_tell(const char *line)
{
	OWN_WORK;
	const int patience_ms = full_timeout_ms();
	const int fd = dial(&first_contact, WIRE_ROLE_DECLARE, patience_ms);
	struct wire_exchange exchange = wire_exchange_on(fd, patience_ms);
	struct {
		uint32_t count;
		char line[LOG_MAX_LENGTH];
	} body = {.count = 1};
	struct wire_header header = {.type = WIRE_DECLARE_PROBLEMS,
				     .size = stpcpy(body.line, line) + 1 - (char *)&body};

	if (fd < 0)
		return;
	/* The answer keeps this process there until the recorder has seen whose it is. */
	if (wire_send(&exchange, header, &body, -1) ||
	    wire_recv_bytes(&exchange, &header, sizeof(header)))
		lttng_ust_log_debug("cannot tell the recorder: %s", line + 1);
	hang_up(fd);
}

/* Asks a question that changes nothing. False if the recorder is gone, or we must not wait. */
static bool await_answer(const struct contact *contact)
{
	const uint32_t no_names = 0;
	const struct wire_header question = {.type = WIRE_DECLARE_NAMES, .size = sizeof(no_names)};
	const int fd = dial(contact, WIRE_ROLE_DECLARE, IMPATIENT_MS);
	struct wire_exchange exchange = wire_exchange_on(fd, IMPATIENT_MS);
	struct wire_header reply;
	bool has_answered;

	/* Its backlog is full. */
	if (fd == -EAGAIN)
		retry_start(catch_up);
	if (fd < 0)
		return false;
	has_answered = !wire_send(&exchange, question, &no_names, -1) && retry_await(fd) &&
		       !wire_recv_bytes(&exchange, &reply, sizeof(reply));
	hang_up(fd);
	return has_answered;
}

/* Like lttng_ust_private_recorder_open(), but a recorder that is stalled is joined later. */
static int open_for_life(const char *addresses, const char *token)
{
	struct recorder *recorder;
	const int error = lttng_ust_private_recorder_open(addresses, token, &recorder);

	if ((!error || error == -EAGAIN) && addresses != first_contact.addresses) {
		stpcpy(first_contact.addresses, addresses);
		stpcpy(first_contact.token, token);
	}
	if (error == -EAGAIN) {
		__atomic_store_n(&is_awaited, true, __ATOMIC_SEQ_CST);
		retry_start(catch_up);
	}
	return error;
}

static bool find_behind(struct contact *contact)
{
	struct recorder *recorder;

	pthread_mutex_lock(&lock);
	for (recorder = recorders; recorder && !recorder->error;)
		recorder = recorder->next;
	if (recorder)
		*contact = recorder->contact;
	pthread_mutex_unlock(&lock);
	return recorder;
}

static void catch_up(void)
{
	struct contact contact;

	if (__atomic_load_n(&is_awaited, __ATOMIC_SEQ_CST) && await_answer(&first_contact) &&
	    open_for_life(first_contact.addresses, first_contact.token) != -EAGAIN)
		__atomic_store_n(&is_awaited, false, __ATOMIC_SEQ_CST);
	if (!find_behind(&contact) || !await_answer(&contact))
		return;
	pthread_mutex_lock(&lock);
	for (struct recorder *recorder = recorders; recorder; recorder = recorder->next)
		recorder->error = note_outcome(recorder, 0);
	synchronize_and_unlock();
}

static bool join_ancestor(const char *address)
{
	const int error = open_for_life(address, DISCOVERY_NO_TOKEN);

	return !error || error == -EAGAIN;
}

static void deliver_problems(void)
{
	OWN_WORK;

	recorders_events_added();
}

void recorders_init(void)
{
	lttng_ust_private_log_watch(deliver_problems);
}

bool recorders_start(void)
{
	const char *addresses = secure_getenv(WIRE_ADDRESS_VARIABLE);
	const char *token = secure_getenv(WIRE_TOKEN_VARIABLE) ?: DISCOVERY_NO_TOKEN;

	if (!addresses)
		return discovery_search(join_ancestor);
	if (!*addresses)
		return false;
	if (open_for_life(addresses, token) != -EINVAL)
		return true;
	lttng_ust_log_error("ignoring %s: it is too long, or %s is not %d characters",
			    WIRE_ADDRESS_VARIABLE, WIRE_TOKEN_VARIABLE, WIRE_TOKEN_LENGTH);
	return discovery_search(join_ancestor);
}

void recorders_events_added(void)
{
	/* EDEADLK: this thread is already in here, further up its stack. */
	if (pthread_mutex_lock(&lock))
		must_repeat = true;
	else
		synchronize_and_unlock();
}

/*
 * A process ID means nothing without its namespace, which a recorder tells by the IDs of events.
 * Where it cannot be reached from the new one, the inherited IDs serve on.
 */
static void enter_pid_namespace(void)
{
	pthread_mutex_lock(&lock);
	for (struct recorder *recorder = recorders; recorder; recorder = recorder->next) {
		struct buffer request = {0};
		struct wire_header reply = {0};

		begin(&request, WIRE_ASK_NAMESPACE, (struct channel_address){0});
		if (ask(recorder, &request, &reply, NULL, 0))
			continue;
		naming_move(&recorder->link, reply.handle);
		owner_forget_ids(recorder->link.owner);
	}
	synchronize_and_unlock();
}

/* Another thread of the parent may have been in the middle of a request. */
void recorders_after_fork_in_child(void)
{
	bool must_retry = false;

	retry_after_fork_in_child();
	lock = (pthread_mutex_t)PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
	for (struct recorder *recorder = recorders; recorder; recorder = recorder->next) {
		if (!recorder->is_retrying)
			wire_close(&recorder->link.request_fd);
		/* The thread that retries may have been half way. */
		must_retry |= is_behind(recorder) || recorder->is_retrying;
		if (recorder->is_retrying)
			recorder->error = -EAGAIN;
		is_awaited &= strcmp(recorder->contact.addresses, first_contact.addresses) != 0;
		recorder->link.command_fd = recorder->link.request_fd = -1;
		recorder->is_retrying = false;
		recorder->link.is_broken = false;
	}
	/* A parent in another PID namespace has no ID in this one. */
	if (recorders && !lttng_ust_private_is_sandboxed() && !getppid())
		enter_pid_namespace();
	if (recorders)
		statedump_emit_inherited();
	if (must_retry || is_awaited)
		retry_start(catch_up);
}
