/* starter WAY PROGRAM keep|drop: runs PROGRAM through that function, with or without environment.
 */
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/check.h"

#define IS(name) (!strcmp(way, name))

/* PROGRAM is echo, and prints "a b". */
static void start(const char *way, char *path)
{
	char *argv[] = {path, "a", "b", NULL}, **envp = environ, command[256];
	pid_t child;

	snprintf(command, sizeof(command), "%s a b", path);
	if (IS("execl"))
		execl(path, path, "a", "b", NULL);
	else if (IS("execlp"))
		execlp(path, path, "a", "b", NULL);
	else if (IS("execle"))
		execle(path, path, "a", "b", NULL, envp);
	else if (IS("long-execle"))
		execle(path, path, "-e", "-e", "-e", "-e", "-e", "-e", "-e", "-e", "a", "b", NULL,
		       envp);
	else if (IS("execv"))
		execv(path, argv);
	else if (IS("execvp"))
		execvp(path, argv);
	else if (IS("execve"))
		execve(path, argv, envp);
	else if (IS("execvpe"))
		execvpe(path, argv, envp);
	else if (IS("fexecve"))
		fexecve(open(path, O_RDONLY), argv, envp);
	else if (IS("execveat"))
		execveat(AT_FDCWD, path, argv, envp, 0);
	else if (IS("posix_spawn"))
		posix_spawn(&child, path, NULL, NULL, argv, envp);
	else if (IS("posix_spawnp"))
		posix_spawnp(&child, path, NULL, NULL, argv, envp);
	else if (IS("system"))
		CHECK(!system(command)); /* NOLINT(cert-env33-c) */
	else if (IS("popen"))
		CHECK(!pclose(popen(command, "w"))); /* NOLINT(cert-env33-c) */
	else if (!vfork()) /* NOLINT(clang-analyzer-security.insecureAPI.vfork) */
		_exit(execv(path, argv));
	wait(NULL);
}

int main(int argc, char **argv)
{
	CHECK(argc == 4);
	if (!strcmp(argv[3], "drop"))
		unsetenv("LD_PRELOAD");
	start(argv[1], argv[2]);
	return 0;
}
