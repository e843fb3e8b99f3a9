/*
 * lttng-sessiond starts its consumer with the folder that it was built for ahead of
 * LD_LIBRARY_PATH, so that the consumer would load the distribution's library. This makes that
 * folder ours, unless the user has chosen one.
 */
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define FOLDER_VARIABLE "LTTNG_CONSUMERD64_LIBDIR"
#define FOLDER_OPTION "--consumerd64-libdir"

__attribute__((constructor)) static void share_folder_with_consumer(int argc, char **argv)
{
	Dl_info library;
	char *path;

	if (!strstr(program_invocation_short_name, "lttng-sessiond"))
		return;
	for (int i = 1; i < argc; i++) {
		if (!strncmp(argv[i], FOLDER_OPTION, strlen(FOLDER_OPTION)))
			return;
	}
	if (!dladdr((void *)share_folder_with_consumer, &library))
		return;
	path = realpath(library.dli_fname, NULL);
	if (!path)
		return;
	*strrchr(path, '/') = '\0';
	setenv(FOLDER_VARIABLE, path, 0);
	free(path);
}
