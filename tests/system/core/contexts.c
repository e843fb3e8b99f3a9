/* Emits what the kernel says of the thread, for comparison with the contexts. */
#include <sched.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "program.h"

static void identify(const char *where)
{
	char name[17] = "";

	prctl(PR_GET_NAME, name);
	lttng_ust_tracepoint(core, identity, where, (int)syscall(SYS_getpid),
			     (int)syscall(SYS_gettid), (unsigned long)pthread_self(), name);
}

static void *in_thread(void *where)
{
	identify(where);
	return NULL;
}

static void start_thread(const char *where)
{
	pthread_t thread;

	CHECK(!pthread_create(&thread, NULL, in_thread, (void *)where));
	CHECK(!pthread_join(thread, NULL));
}

static pid_t raw_clone(void)
{
	return (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
}

/* The grandchild shows that a child's own cache goes stale too. */
static void in_children(pid_t (*spawn)(void), const char *where)
{
	pid_t child = spawn();

	if (!child) {
		identify(where);
		child = spawn();
		if (child)
			reap(child);
		identify(where);
		_exit(0);
	}
	reap(child);
	identify("parent");
}

/* NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
static void in_vfork_child(void)
{
	pid_t child = vfork();

	if (!child) {
		identify("vfork");
		_exit(0);
	}
	reap(child);
	identify("parent");
}
/* NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */

static int borrow_memory(void *where)
{
	identify(where);
	return 0;
}

static void in_borrowing_child(void)
{
	static char stack[65536] __attribute__((aligned(16)));

	reap(clone(borrow_memory, stack + sizeof(stack), CLONE_VM | CLONE_VFORK | SIGCHLD,
		   "vfork"));
	identify("parent");
}

static void forks(char **args)
{
	/* First, so that the child is the one to find the cache empty. */
	in_vfork_child();
	start_thread("thread");
	in_children(fork, "fork");
	in_children(_Fork, "_Fork");
	in_children(raw_clone, "clone");
	in_vfork_child();
	in_borrowing_child();
	CHECK(!pthread_setname_np(pthread_self(), "renamed"));
	identify("renamed");
	CHECK(!prctl(PR_SET_NAME, "fifteen-letters"));
	identify("renamed");
	CHECK(!daemon(1, 1));
	identify("daemon");
	start_thread("daemon's thread");
}

static void emit_namespace(void)
{
	struct stat status;

	CHECK(!stat("/proc/thread-self/ns/uts", &status));
	lttng_ust_tracepoint(core, number, (long)status.st_ino);
}

static void namespaces(char **args)
{
	emit_namespace();
	if (unshare(CLONE_NEWUSER | CLONE_NEWUTS))
		exit(errno == EINVAL ? 1 : 77);
	emit_namespace();
}

static void ids(char **args)
{
	lttng_ust_tracepoint(core, number, 0);
	CHECK(!setresgid(4, 5, 6) && !setresuid(1, 0, 3));
	lttng_ust_tracepoint(core, number, 1);
	CHECK(!seteuid(3));
	lttng_ust_tracepoint(core, number, 2);
}

static void once(char **args)
{
	identify("main");
}

static __attribute__((noinline, aligned(256))) void caller(char **args)
{
	lttng_ust_tracepoint(core, number, (long)caller);
	__asm__ volatile("");
}

int main(int argc, char **argv)
{
	return run_scenario((const struct scenario[]){{"forks", forks},
						      {"namespaces", namespaces},
						      {"ids", ids},
						      {"ip", caller},
						      {"once", once},
						      {0}},
			    argv);
}
