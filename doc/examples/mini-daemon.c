/*
 * The least that a daemon needs: it runs a command, and records its events as a CTF trace.
 *
 *     cc -D_GNU_SOURCE mini-daemon.c $(pkg-config --cflags --libs lttng-ust-ctl) -o mini-daemon
 *     ./mini-daemon FOLDER COMMAND [ARG...]
 *
 * It serves one connection at a time, gives an event a new ID each time that a process declares
 * it, and ends at the first error of its own. See lttng-ust-ctl(3).
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <lttng/ust-clock.h>
#include <lttng/ust-ctl-daemon.h>
#include <lttng/ust-ctl-metadata.h>
#include <lttng/ust-ctl-ring.h>
#include <lttng/ust-error.h>

#define FIRST_ID 8
#define TURN_MS 20

struct stream {
	struct lttng_ust_ctl_consumer_stream *reader;
	struct lttng_ust_abi_object_data *object;
	int file;
};

static struct lttng_ust_abi_object_data *channel_object;
static struct stream *streams;
static int stream_count;
static struct lttng_ust_ctl_metadata *metadata;
static char token[LTTNG_UST_CTL_TOKEN_LENGTH + 1];

static int must(int result, const char *what)
{
	if (result < 0)
		errx(1, "cannot %s: %s", what, lttng_ust_strerror(result == -1 ? errno : result));
	return result;
}

static int create_file(int folder, const char *name)
{
	return must(openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600),
		    "create a file");
}

static void write_all(int file, const void *bytes, size_t size)
{
	if (write(file, bytes, size) != (ssize_t)size)
		err(1, "cannot write the trace");
}

static void create_trace(int folder)
{
	const struct lttng_trace_clock *clock = lttng_ust_trace_clock_current();
	struct lttng_ust_ctl_consumer_channel_attr attr = {.subbuf_size = 1 << 20, .num_subbuf = 4};
	struct lttng_ust_ctl_metadata_info info = {.struct_size = sizeof(info),
						   .clock_name = clock->name(),
						   .clock_frequency = clock->freq(),
						   .clock_value = clock->read64()};
	struct lttng_ust_ctl_consumer_channel *channel;

	clock_gettime(CLOCK_REALTIME, &info.wall_time);
	must((int)getrandom(info.uuid, sizeof(info.uuid), 0), "make a UUID");
	memcpy(attr.uuid, info.uuid, sizeof(attr.uuid));
	must(lttng_ust_ctl_metadata_create(&info, &metadata), "start the metadata");
	must(lttng_ust_ctl_create_memory_channel(&attr, 0, &channel), "create the channel");
	must(lttng_ust_ctl_create_channel_data(channel, &channel_object), "wrap the channel");
	stream_count = lttng_ust_ctl_get_nr_stream_per_channel();
	streams = calloc(stream_count, sizeof(*streams));
	if (!streams)
		err(1, "cannot create the streams");
	for (int i = 0; i < stream_count; i++) {
		char name[32];

		snprintf(name, sizeof(name), "stream_%d", i);
		streams[i].file = create_file(folder, name);
		streams[i].reader = lttng_ust_ctl_create_stream(channel, i);
		must(lttng_ust_ctl_create_stream_data(streams[i].reader, &streams[i].object),
		     "wrap a stream");
	}
}

/* Listens on an abstract address that the kernel picks, and puts it in the environment. */
static int listen_privately(void)
{
	struct sockaddr_un address = {.sun_family = AF_UNIX};
	socklen_t size = sizeof(address);
	const int listener = must(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "open a socket");
	unsigned char secret[LTTNG_UST_CTL_TOKEN_LENGTH / 2];

	must(bind(listener, (struct sockaddr *)&address, sizeof(address.sun_family)), "bind");
	must(listen(listener, SOMAXCONN), "listen");
	must(getsockname(listener, (struct sockaddr *)&address, &size), "learn the address");
	must((int)getrandom(secret, sizeof(secret), 0), "make a token");
	for (size_t i = 0; i < sizeof(secret); i++)
		snprintf(token + 2 * i, 3, "%02x", secret[i]);
	address.sun_path[0] = '@';
	setenv(LTTNG_UST_CTL_ADDRESS_VARIABLE, address.sun_path, 1);
	setenv(LTTNG_UST_CTL_TOKEN_VARIABLE, token, 1);
	return listener;
}

static void forget(struct lttng_ust_abi_object_data *object)
{
	lttng_ust_ctl_release_object(-1, object);
	free(object);
}

/* Gives a new process the buffers, and one rule for every event. */
static int set_up(int sock)
{
	struct lttng_ust_abi_event everything = {.name = "*"};
	struct lttng_ust_abi_object_data *channel = NULL, *rule = NULL;
	const int session = lttng_ust_ctl_create_session(sock);
	int error = session < 0 ? session
				: lttng_ust_ctl_duplicate_ust_object_data(&channel, channel_object);

	if (!error)
		error = lttng_ust_ctl_send_channel_to_ust(sock, session, channel);
	for (int i = 0; i < stream_count && !error; i++)
		error = lttng_ust_ctl_send_stream_to_ust(sock, channel, streams[i].object);
	if (!error)
		error = lttng_ust_ctl_create_event(sock, &everything, channel, &rule);
	if (!error)
		error = lttng_ust_ctl_enable(sock, rule);
	if (!error)
		error = lttng_ust_ctl_start_session(sock, session);
	if (!error)
		error = lttng_ust_ctl_register_final(sock, false);
	forget(rule);
	forget(channel);
	return error;
}

static int answer(int sock, const struct lttng_ust_ctl_request *request)
{
	static uint32_t next_id = FIRST_ID;
	int64_t *ids;
	int error;

	if (request->type == LTTNG_UST_CTL_REQUEST_CHANNEL)
		return lttng_ust_ctl_answer_channel(sock, LTTNG_UST_CTL_EVENT_HEADER_RECORDER,
						    request->count ? -EINVAL : 0);
	if (request->type == LTTNG_UST_CTL_REQUEST_NAMES)
		return lttng_ust_ctl_answer_names(sock, false);
	ids = calloc(request->count + 1, sizeof(*ids));
	if (!ids)
		return -ENOMEM;
	for (size_t i = 0; i < request->count; i++) {
		error = lttng_ust_ctl_metadata_add_event(metadata, next_id, request->events[i]);
		ids[i] = error ? (int64_t)error : (int64_t)next_id++;
	}
	error = lttng_ust_ctl_answer_events(sock, ids, request->count);
	free(ids);
	return error;
}

static void serve(int sock)
{
	const struct timeval patience = {.tv_sec = 5};
	struct lttng_ust_ctl_request *request;
	struct lttng_ust_ctl_hello hello;
	int error;

	setsockopt(sock, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
	setsockopt(sock, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));
	error = lttng_ust_ctl_recv_hello(sock, token, &hello);
	if (!error && hello.joining)
		error = set_up(sock);
	while (!error && !(error = lttng_ust_ctl_recv_request(sock, &request))) {
		error = answer(sock, request);
		lttng_ust_ctl_request_destroy(request);
	}
	if (error != -EPIPE)
		warnx("process %d: %s", hello.pid, lttng_ust_strerror(error));
	close(sock);
}

static void copy_packets(const struct stream *stream)
{
	struct lttng_ust_ctl_packet packet;

	while (!lttng_ust_ctl_get_next_subbuf(stream->reader)) {
		must(lttng_ust_ctl_get_packet(stream->reader, &packet), "read a packet");
		write_all(stream->file, packet.data, packet.size);
		lttng_ust_ctl_put_next_subbuf(stream->reader);
	}
}

static void finish_trace(int folder)
{
	size_t size;
	const char *text = lttng_ust_ctl_metadata_text(metadata, &size);

	write_all(create_file(folder, "metadata"), text, size);
	for (int i = 0; i < stream_count; i++) {
		copy_packets(&streams[i]);
		lttng_ust_ctl_flush_buffer(streams[i].reader, 0);
		copy_packets(&streams[i]);
	}
}

int main(int argc, char **argv)
{
	struct pollfd listener = {.events = POLLIN};
	int folder, status;
	pid_t command;

	if (argc < 3)
		errx(2, "usage: mini-daemon FOLDER COMMAND [ARG...]");
	must(mkdir(argv[1], 0700), "create the folder");
	folder = must(open(argv[1], O_DIRECTORY | O_CLOEXEC), "open the folder");
	create_trace(folder);
	listener.fd = listen_privately();
	command = must(fork(), "fork");
	if (!command) {
		execvp(argv[2], argv + 2);
		err(127, "cannot run %s", argv[2]);
	}
	while (!must(waitpid(command, &status, WNOHANG), "wait")) {
		if (poll(&listener, 1, TURN_MS) > 0)
			serve(must(accept4(listener.fd, NULL, NULL, SOCK_CLOEXEC), "accept"));
		for (int i = 0; i < stream_count; i++)
			copy_packets(&streams[i]);
	}
	finish_trace(folder);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}
