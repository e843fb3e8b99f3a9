/*
 * usage: box WAY [CALL]...
 * Allows only the system calls of these numbers, and then traces and forks. WAY is how it installs
 * the filter: prctl, seccomp, all-threads, or none.
 */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <lttng/marker.h>
#include <lttng/tracef.h>

#include "guest-tp.h"
#include "tests/support/check.h"

#define ROUND_COUNT 40

static pthread_barrier_t barrier;
static char long_text[3000];

static void install(const char *way, int count, char **calls)
{
	static struct sock_filter rules[BPF_MAXINSNS] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0)};
	struct sock_fprog filter = {1, rules};

	for (int i = 0; i < count; i++) {
		rules[filter.len++] = (struct sock_filter)BPF_JUMP(
			BPF_JMP | BPF_JEQ | BPF_K, strtol(calls[i], NULL, 10), 0, 1);
		rules[filter.len++] =
			(struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
	}
	rules[filter.len++] =
		(struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS);
	CHECK(!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
	if (!strcmp(way, "prctl"))
		CHECK(!prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter));
	else
		CHECK(!syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
			       strcmp(way, "all-threads") ? 0 : SECCOMP_FILTER_FLAG_TSYNC,
			       &filter));
}

/* Enough to fill several small sub-buffers. */
__attribute__((noinline)) static void work(void)
{
	for (int i = 0; i < ROUND_COUNT; i++) {
		lttng_ust_tracepoint(guest, step, long_text);
		lttng_ust_marker(guest, mark, "n=%d text=%s", i, long_text);
		lttng_ust_tracef("%d", i);
	}
}

/* Its first event comes inside the sandbox. It never ends, which would take other calls. */
static void *work_later(void *unused)
{
	pthread_barrier_wait(&barrier);
	pthread_barrier_wait(&barrier);
	work();
	for (;;)
		pthread_barrier_wait(&barrier);
	return unused;
}

int main(int argc, char **argv)
{
	pthread_t thread;
	int status;

	memset(long_text, 'x', sizeof(long_text) - 1);
	pthread_barrier_init(&barrier, NULL, 2);
	CHECK(argc > 1 && !pthread_create(&thread, NULL, work_later, NULL));
	pthread_barrier_wait(&barrier);
	if (strcmp(argv[1], "none") != 0)
		install(argv[1], argc - 2, argv + 2);
	pthread_barrier_wait(&barrier);
	pthread_barrier_wait(&barrier);
	for (int generation = 0; generation < 2; generation++) {
		if (fork()) {
			CHECK(wait(&status) > 0 && !status);
			break;
		}
	}
	work();
	return 0;
}
