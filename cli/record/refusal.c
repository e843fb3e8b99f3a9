#include "cli/record/refusal.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include <lttng/ust-error.h>

#include "cli/record/lineage.h"
#include "common/base/ancestry.h"
#include "common/wire/socket.h"

static bool has_hung_up(int sock)
{
	return poll(&(struct pollfd){.fd = sock, .events = POLLRDHUP}, 1, 0) > 0;
}

/* A process that stops waiting leaves this reply. One that is killed meanwhile misses nothing. */
static bool has_given_up(int sock)
{
	struct wire_header last;

	return wire_peek(sock, &last) && last.type == WIRE_REPLY && last.value == -ETIMEDOUT;
}

static const char *cure_for(int error)
{
	if (error == -EMFILE)
		return "; it needs two free descriptors as it starts, so raise its `ulimit -n`";
	if (error == -ENOMEM)
		return "; raise its `ulimit -v`, or lower --subbuf-size or --num-subbuf";
	if (error == -EAGAIN)
		return "; if it has locked its memory, raise its `ulimit -l`, or lower "
		       "--subbuf-size or "
		       "--num-subbuf";
	return "";
}

void refusal_of_join(struct service *service, int sock, const struct hello *hello, const char *step,
		     int error)
{
	if (error == -ETIMEDOUT || has_given_up(sock))
		problems_add_process(service->problems, hello->sender.pid, hello->name,
				     "it started while the recorder was stopped or too busy to "
				     "answer, and its events until the answer are missing%s; raise "
				     "LTTNG_UST_REGISTER_TIMEOUT to make it wait longer",
				     service->options->probes.count ? ", as are all its probes"
								    : "");
	else if (error != -EPIPE)
		problems_add_process(service->problems, hello->sender.pid, hello->name,
				     "the recorder cannot %s: %s%s", step,
				     lttng_ust_strerror(-error), cure_for(error));
}

void refusal_of_hello(struct service *service, const struct hello *hello, int error)
{
	if (error == -EACCES)
		problems_add_process(service->problems, hello->sender.pid, hello->name,
				     "it was refused for its " WIRE_TOKEN_VARIABLE
				     ", which is not this recording's; leave that as it is set");
	else if (error == -LTTNG_UST_ERR_UNSUP_MAJOR)
		problems_add_process(
			service->problems, hello->sender.pid, hello->name,
			"it has loaded another release of the tracer; `lttng-ust doctor` "
			"shows which, and why");
	else if (error != -EPIPE)
		service->refused++;
}

/* It has said all that it will, and may be gone from /proc. */
static void refuse_departed(struct service *service, int sock)
{
	struct hello hello;
	const int error = hello_receive_private(sock, service->token, &hello);

	if (!error)
		refusal_of_join(service, sock, &hello, "", -EPIPE);
	else if (error != -EPIPE)
		service->refused++;
}

void refusal_of_peer(struct service *service, int sock, const struct ucred *peer)
{
	const bool is_descendant = lineage_of(peer->pid) == LINEAGE_DESCENDANT;
	struct ancestry process;

	if (has_hung_up(sock))
		refuse_departed(service, sock);
	/* Other users may not make a recording look incomplete. */
	else if ((peer->uid != geteuid() && !is_descendant) || !peer->pid ||
		 !ancestry_read(peer->pid, &process))
		service->refused++;
	else if (is_descendant)
		problems_add_process(service->problems, peer->pid, process.name,
				     "it was refused as user %u; record as that user, or as root",
				     peer->uid);
	else
		problems_add_process(
			service->problems, peer->pid, process.name,
			"it was refused as no descendant of the command; an orphan in "
			"another's PID namespace is none, so let its parent wait for it");
}
