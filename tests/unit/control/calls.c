/* What lttng-sessiond expects of the control library's calls when things go wrong. */
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include <lttng/ust-ctl-daemon.h>
#include <lttng/ust-ctl-ring.h>
#include <lttng/ust-error.h>

#include "common/wire/messages.h"
#include "tests/unit/unit.h"

/* Descriptors: the daemon's end, and the other. */
static int near, far;

static int connect_ends(void **state __attribute__((unused)))
{
	int ends[2] = {-1, -1};
	const int result = socketpair(AF_UNIX, SOCK_STREAM, 0, ends);

	near = ends[0];
	far = ends[1];
	return result;
}

static int close_ends(void **state __attribute__((unused)))
{
	close(near);
	close(far);
	return 0;
}

static void queue_reply(int result)
{
	const struct wire_header reply = {.type = WIRE_REPLY, .value = result};

	assert_int_equal(write(far, &reply, sizeof(reply)), sizeof(reply));
}

static void forget(struct lttng_ust_abi_object_data *object)
{
	assert_int_equal(lttng_ust_ctl_release_object(-1, object), 0);
	free(object);
}

TEST(after_a_timeout_a_late_reply_answers_nothing)
{
	const struct timeval limit = {.tv_usec = 1000};
	struct timeval stated;
	socklen_t size = sizeof(stated);

	assert_int_equal(setsockopt(near, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof(limit)), 0);
	assert_int_equal(getsockopt(near, SOL_SOCKET, SO_RCVTIMEO, &stated, &size), 0);
	/* qemu-user 10 does not tell a socket's timeout. */
	if (!size)
		skip();
	assert_int_equal(lttng_ust_ctl_wait_quiescent(near), -EAGAIN);
	assert_int_equal(send(far, "x", 1, MSG_NOSIGNAL), -1);
	assert_int_equal(lttng_ust_ctl_wait_quiescent(near), -EPIPE);
}

TEST(a_closed_socket_raises_no_signal)
{
	shutdown(far, SHUT_RDWR);
	assert_int_equal(lttng_ust_ctl_create_session(near), -EPIPE);
}

TEST(an_application_that_answers_and_ends_gets_no_session)
{
	queue_reply(0);
	shutdown(far, SHUT_WR);
	assert_int_equal(lttng_ust_ctl_create_session(near), -EPIPE);
}

TEST(handles_differ_and_a_taken_one_is_passed_over)
{
	int first;

	queue_reply(0);
	queue_reply(-EEXIST);
	queue_reply(0);
	first = lttng_ust_ctl_create_session(near);
	assert_true(first > 0);
	assert_int_equal(lttng_ust_ctl_create_session(near), first + 2);
}

TEST(missing_objects_are_refused_and_send_nothing)
{
	struct lttng_ust_abi_object_data *result = NULL;
	struct lttng_ust_abi_event match = {0};

	assert_int_equal(lttng_ust_ctl_enable(near, NULL), -EINVAL);
	assert_int_equal(lttng_ust_ctl_disable(near, NULL), -EINVAL);
	assert_int_equal(lttng_ust_ctl_release_object(near, NULL), -EINVAL);
	assert_int_equal(lttng_ust_ctl_create_event(near, &match, NULL, &result), -EINVAL);
	assert_int_equal(lttng_ust_ctl_send_stream_to_ust(near, NULL, NULL), -EINVAL);
	assert_int_equal(lttng_ust_ctl_release_handle(near, -1), 0);
	assert_int_equal(lttng_ust_ctl_release_handle(-1, 1), 0);
	assert_null(result);
	assert_int_equal(poll(&(struct pollfd){.fd = far, .events = POLLIN}, 1, 0), 0);
}

TEST(a_channel_hangs_up_with_its_last_object)
{
	const struct lttng_ust_ctl_consumer_channel_attr attr = {.subbuf_size = 65536,
								 .num_subbuf = 2};
	struct lttng_ust_abi_object_data *object, *copy, *none = NULL;
	struct lttng_ust_ctl_consumer_channel *channel;
	struct pollfd wait = {0};

	assert_int_equal(lttng_ust_ctl_create_memory_channel(&attr, 1, &channel), 0);
	assert_int_equal(lttng_ust_ctl_send_channel_to_sessiond(far, channel), 0);
	assert_int_equal(lttng_ust_ctl_send_stream_to_sessiond(far, NULL), 0);
	assert_int_equal(lttng_ust_ctl_channel_close_wakeup_fd(channel), 0);
	assert_int_equal(lttng_ust_ctl_recv_channel_from_consumer(near, &object), 0);
	assert_int_equal(lttng_ust_ctl_recv_stream_from_consumer(near, &none),
			 -LTTNG_UST_ERR_NOENT);
	assert_int_equal(lttng_ust_ctl_duplicate_ust_object_data(&copy, object), 0);
	wait.fd = lttng_ust_ctl_channel_get_wait_fd(channel);
	forget(object);
	assert_int_equal(poll(&wait, 1, 0), 0);
	forget(copy);
	assert_int_equal(poll(&wait, 1, 0), 1);
	lttng_ust_ctl_destroy_channel(channel);
}

TEST(every_code_has_a_text_of_its_own)
{
	for (int code = LTTNG_UST_ERR + 1; code < LTTNG_UST_ERR_NR; code++)
		assert_string_not_equal(lttng_ust_strerror(-code), lttng_ust_strerror(code - 1));
	assert_string_equal(lttng_ust_strerror(-EPIPE), strerror(EPIPE));
	assert_string_equal(lttng_ust_strerror(INT_MIN), lttng_ust_strerror(LTTNG_UST_ERR));
}

#define WITH_SOCKETS(test) cmocka_unit_test_setup_teardown(test, connect_ends, close_ends)

int main(void)
{
	const struct CMUnitTest tests[] = {
		WITH_SOCKETS(after_a_timeout_a_late_reply_answers_nothing),
		WITH_SOCKETS(a_closed_socket_raises_no_signal),
		WITH_SOCKETS(an_application_that_answers_and_ends_gets_no_session),
		WITH_SOCKETS(handles_differ_and_a_taken_one_is_passed_over),
		WITH_SOCKETS(missing_objects_are_refused_and_send_nothing),
		WITH_SOCKETS(a_channel_hangs_up_with_its_last_object),
		cmocka_unit_test(every_code_has_a_text_of_its_own),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
