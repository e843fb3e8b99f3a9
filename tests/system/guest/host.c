/*
 * Knows nothing of the tracer. Its steps:
 *   open=FILE   opens a library and calls its visit()
 *   fill=N      opens ./filler0.so and so on, until static TLS runs out, and closes the last
 *   visit       calls the visit() of a library that it has
 *   unshare     enters a user namespace through libc's function
 *   syscall     the same, through syscall()
 *   fork        goes on in a child
 *   vfork       calls visit() in such a child
 */
#include <dlfcn.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/check.h"

static void visit_in(void *library)
{
	void (*visit)(void) = (void (*)(void))dlsym(library, "visit");

	CHECK(visit != NULL);
	visit();
}

static void use_up_static_tls(long count)
{
	void *last = NULL;
	char name[32];

	for (long i = 0; i < count; i++) {
		void *filler;

		snprintf(name, sizeof(name), "./filler%ld.so", i);
		filler = dlopen(name, RTLD_NOW);
		if (!filler)
			break;
		last = filler;
	}
	CHECK(strstr(dlerror() ?: "", "static TLS") != NULL);
	CHECK(last && !dlclose(last));
}

static void go_on_in_child(void)
{
	int status;

	if (!fork())
		return;
	CHECK(wait(&status) > 0);
	exit(status != 0);
}

/* NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
static void visit_in_borrowing_child(void)
{
	if (!vfork()) {
		visit_in(RTLD_DEFAULT);
		_exit(0);
	}
	CHECK(wait(NULL) > 0);
}
/* NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		if (!strncmp(argv[i], "open=", 5)) {
			void *library = dlopen(argv[i] + 5, RTLD_NOW | RTLD_GLOBAL);

			if (!library)
				return fprintf(stderr, "%s\n", dlerror()), 1;
			visit_in(library);
		} else if (!strncmp(argv[i], "fill=", 5)) {
			use_up_static_tls(strtol(argv[i] + 5, NULL, 10));
		} else if (!strcmp(argv[i], "visit")) {
			visit_in(RTLD_DEFAULT);
		} else if (!strcmp(argv[i], "unshare")) {
			CHECK(!unshare(CLONE_NEWUSER));
		} else if (!strcmp(argv[i], "syscall")) {
			CHECK(!syscall(SYS_unshare, CLONE_NEWUSER));
		} else if (!strcmp(argv[i], "vfork")) {
			visit_in_borrowing_child();
		} else {
			go_on_in_child();
		}
	}
	return 0;
}
