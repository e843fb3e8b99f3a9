#include "cli/record/server.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>
#include <urcu/list.h>

#include "cli/base/message.h"
#include "cli/record/refusal.h"
#include "cli/record/sign.h"
#include "common/base/monotonic.h"
#include "common/wire/discovery.h"

/* With this many open, a new connection displaces the oldest, once that has had its time. */
#define MAX_CONNECTIONS 256
#define MIN_CONNECTIONS 2
/* Its socket, a file that it passes, and one in /proc that tells whose it is. */
#define FDS_PER_CONNECTION 3
/* For each CPU: a stream of events, one of context switches, and an index. */
#define FDS_PER_CPU 3
#define GRACE_MS 1000
#define RETRY_MS 10
#define STACK_SIZE (512 * 1024)

struct connection {
	struct cds_list_head link;
	struct server *server;
	int sock;
	int64_t opened_ms;
};

/* A new network namespace hides the abstract socket, and a chroot the other. */
enum {
	FD_STOP,
	FD_ABSTRACT,
	FD_PATH,
	FD_DISCOVERY, /* this and the next are for a process that has lost the addresses */
	FD_DISCOVERY_PATH,
	FD_COUNT
};

struct server {
	struct service *service;
	struct pollfd fds[FD_COUNT];
	admission *admits;
	char *addresses;
	char *path;
	int path_fd; /* /proc shows the socket through it, also to those with another /tmp */
	int sign_fd;
	struct discovery_address discovery_path;
	pthread_t thread;
	pthread_mutex_t lock; /* guards what follows */
	pthread_cond_t closed;
	struct cds_list_head connections; /* oldest first */
	size_t connection_count, max_connections;
};

static void close_connection(struct connection *connection)
{
	struct server *server = connection->server;

	pthread_mutex_lock(&server->lock);
	cds_list_del(&connection->link);
	server->connection_count--;
	close(connection->sock);
	free(connection);
	pthread_cond_signal(&server->closed);
	pthread_mutex_unlock(&server->lock);
}

static void *converse(void *argument)
{
	struct connection *connection = argument;

	client_serve(connection->server->service, connection->sock);
	close_connection(connection);
	return NULL;
}

static void open_connection(struct server *server, int sock)
{
	struct connection *connection = must(malloc(sizeof(*connection)));
	pthread_attr_t attr;
	pthread_t thread;

	*connection =
		(struct connection){.server = server, .sock = sock, .opened_ms = monotonic_ms()};
	pthread_mutex_lock(&server->lock);
	cds_list_add_tail(&connection->link, &server->connections);
	server->connection_count++;
	pthread_mutex_unlock(&server->lock);
	pthread_attr_init(&attr);
	pthread_attr_setdetachstate(&attr, PTHREAD_CREATE_DETACHED);
	pthread_attr_setstacksize(&attr, STACK_SIZE);
	if (pthread_create(&thread, &attr, converse, connection)) {
		problems_add(server->service->problems,
			     "the recorder could not start a thread, so a process or some of its "
			     "events are not recorded; raise `ulimit -u`");
		close_connection(connection);
	}
	pthread_attr_destroy(&attr);
}

static bool make_room(struct server *server)
{
	const struct connection *oldest;
	bool has_room;

	pthread_mutex_lock(&server->lock);
	oldest = cds_list_first_entry(&server->connections, struct connection, link);
	has_room = server->connection_count < server->max_connections;
	if (!has_room && monotonic_ms() - oldest->opened_ms >= GRACE_MS)
		shutdown(oldest->sock, SHUT_RDWR);
	pthread_mutex_unlock(&server->lock);
	return has_room;
}

/* Returns false if the connection has to wait. */
static bool admit(struct server *server, int listener)
{
	const int sock = make_room(server) ? accept4(listener, NULL, NULL, SOCK_CLOEXEC) : -1;

	struct ucred peer = {.uid = (uid_t)-1};
	socklen_t size = sizeof(peer);

	if (sock < 0)
		return false;
	if (!getsockopt(sock, SOL_SOCKET, SO_PEERCRED, &peer, &size) && server->admits(&peer)) {
		open_connection(server, sock);
	} else {
		refusal_of_peer(server->service, sock, &peer);
		close(sock);
	}
	return true;
}

/* Processes that came and went during a stall are still to be reported. */
static void hear_the_rest(struct server *server)
{
	for (int i = FD_ABSTRACT; i < FD_COUNT; i++) {
		for (int heard = 0; heard <= SOMAXCONN && poll(&server->fds[i], 1, 0) > 0;) {
			heard++;
			if (!admit(server, server->fds[i].fd))
				usleep(1000);
		}
	}
}

static void *listen_until_stopped(void *argument)
{
	struct server *server = argument;

	while (poll(server->fds, FD_COUNT, -1) < 0 || !server->fds[FD_STOP].revents) {
		for (int i = FD_ABSTRACT; i < FD_COUNT; i++) {
			if (server->fds[i].revents && !admit(server, server->fds[i].fd))
				poll(server->fds, 1, RETRY_MS);
		}
	}
	hear_the_rest(server);
	return NULL;
}

/* `name` is a path, or '@' and an abstract name. Returns the socket, or -1. */
static int listen_at(const char *name)
{
	struct sockaddr_un address = {.sun_family = AF_UNIX};
	const size_t length = strlen(name);
	int sock;

	if (length >= sizeof(address.sun_path) || strchr(name, ':'))
		return -1;
	memcpy(address.sun_path, name, length);
	if (name[0] == '@')
		address.sun_path[0] = '\0';
	sock = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	if (sock >= 0 && (fchmod(sock, 0600) ||
			  bind(sock, (const struct sockaddr *)&address,
			       offsetof(struct sockaddr_un, sun_path) + length) ||
			  listen(sock, SOMAXCONN))) {
		close(sock);
		return -1;
	}
	/* Root follows descendants that change user. Each connection is checked anyway. */
	if (sock >= 0 && name[0] == '/' && !geteuid())
		fchmodat(AT_FDCWD, name, 0666, AT_SYMLINK_NOFOLLOW);
	return sock;
}

static bool random_text(char *text, size_t length)
{
	if (getrandom(text, length, 0) != (ssize_t)length)
		return false;
	for (size_t i = 0; i < length; i++)
		text[i] = "0123456789abcdef"[text[i] & 15];
	text[length] = '\0';
	return true;
}

/* The name of $TMPDIR may be too long for an address, or hold the separator. */
static void open_path_socket(struct server *server, const char *suffix, struct words *addresses)
{
	const char *const folders[] = {getenv("TMPDIR") ?: "", "/tmp", "/dev/shm"};
	struct ancestry self;

	for (size_t i = 0; i < ARRAY_SIZE(folders) && server->fds[FD_PATH].fd < 0; i++) {
		free(server->path);
		server->path = format("%s/.lttng-ust-record-%s", folders[i], suffix);
		server->fds[FD_PATH].fd = folders[i][0] == '/' ? listen_at(server->path) : -1;
	}
	if (server->fds[FD_PATH].fd < 0)
		return;
	words_add(addresses, strdup(server->path));
	server->path_fd = open(server->path, O_PATH | O_NOFOLLOW | O_CLOEXEC);
	if (server->path_fd >= 0 && ancestry_read(0, &self))
		words_add(addresses, format("/proc/%d/fd/%d", self.pid, server->path_fd));
}

static bool open_sockets(struct server *server)
{
	struct words addresses = {0};
	struct ancestry self;
	char suffix[17];

	if (!random_text(server->service->token, WIRE_TOKEN_LENGTH) ||
	    !random_text(suffix, sizeof(suffix) - 1))
		return false;
	words_add(&addresses, format("@lttng-ust-record-%s", suffix));
	open_path_socket(server, suffix, &addresses);
	server->sign_fd = sign_put_up();
	if (ancestry_read(0, &self)) {
		server->discovery_path = discovery_address_of(DISCOVERY_PATH_PREFIX, &self);
		server->fds[FD_DISCOVERY].fd =
			listen_at(discovery_address_of(DISCOVERY_ABSTRACT_PREFIX, &self).text);
		server->fds[FD_DISCOVERY_PATH].fd = listen_at(server->discovery_path.text);
	}
	/* Another user may be unable to enter $TMPDIR. */
	if (server->fds[FD_DISCOVERY_PATH].fd >= 0)
		words_add(&addresses, strdup(server->discovery_path.text));
	server->addresses = words_join(&addresses, ":");
	server->fds[FD_STOP].fd = eventfd(0, EFD_CLOEXEC);
	server->fds[FD_ABSTRACT].fd = listen_at(addresses.items[0]);
	words_fini(&addresses);
	return server->fds[FD_STOP].fd >= 0 && server->fds[FD_ABSTRACT].fd >= 0;
}

/* A process is made to wait, sooner than be refused or cost the trace a file. */
static bool share_descriptors(struct server *server)
{
	const int lowest_free = dup(server->fds[FD_STOP].fd);
	const rlim_t taken = lowest_free + FDS_PER_CPU * consumer_default_stream_count();
	struct rlimit limit;

	if (lowest_free < 0)
		return false;
	close(lowest_free);
	getrlimit(RLIMIT_NOFILE, &limit);
	if (limit.rlim_cur > taken)
		server->max_connections =
			MIN((limit.rlim_cur - taken) / FDS_PER_CONNECTION, MAX_CONNECTIONS);
	errno = EMFILE;
	return server->max_connections >= MIN_CONNECTIONS;
}

static void destroy(struct server *server)
{
	if (server->fds[FD_PATH].fd >= 0)
		unlink(server->path);
	if (server->fds[FD_DISCOVERY_PATH].fd >= 0)
		unlink(server->discovery_path.text);
	for (int i = 0; i < FD_COUNT; i++) {
		if (server->fds[i].fd >= 0)
			close(server->fds[i].fd);
	}
	if (server->path_fd >= 0)
		close(server->path_fd);
	sign_take_down(server->sign_fd);
	free(server->addresses);
	free(server->path);
	free(server);
}

struct server *server_start(struct service *service, admission *admits)
{
	struct server *server = must(malloc(sizeof(*server)));
	int error;

	*server = (struct server){.service = service,
				  .admits = admits,
				  .path_fd = -1,
				  .sign_fd = -1,
				  .lock = PTHREAD_MUTEX_INITIALIZER,
				  .closed = PTHREAD_COND_INITIALIZER};
	CDS_INIT_LIST_HEAD(&server->connections);
	for (int i = 0; i < FD_COUNT; i++)
		server->fds[i] = (struct pollfd){.fd = -1, .events = POLLIN};
	error = open_sockets(server) && share_descriptors(server)
			? pthread_create(&server->thread, NULL, listen_until_stopped, server)
			: errno ?: EIO;
	if (!error)
		return server;
	cli_message("cannot listen for the command's processes: %s%s", strerror(error),
		    error == EMFILE   ? "; raise `ulimit -n`"
		    : error == EAGAIN ? "; raise `ulimit -u`"
				      : "");
	destroy(server);
	return NULL;
}

const char *server_addresses(const struct server *server)
{
	return server->addresses;
}

void server_stop(struct server *server)
{
	struct connection *open;

	eventfd_write(server->fds[FD_STOP].fd, 1);
	pthread_join(server->thread, NULL);
	pthread_mutex_lock(&server->lock);
	cds_list_for_each_entry (open, &server->connections, link)
		shutdown(open->sock, SHUT_RDWR);
	while (server->connection_count)
		pthread_cond_wait(&server->closed, &server->lock);
	pthread_mutex_unlock(&server->lock);
	destroy(server);
}
