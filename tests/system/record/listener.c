/* Prints its ID, and then each signal that it gets, with its value. SIGRTMAX ends it. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	siginfo_t info;
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	if (argc > 1 && argv[1][0])
		setpgid(0, 0);
	setlinebuf(stdout);
	printf("%d\n", getpid());
	while (sigwaitinfo(&all, &info) != SIGRTMAX)
		printf("%d %d\n", info.si_signo, info.si_code == SI_QUEUE ? info.si_int : 0);
	return 0;
}
