#include "cli/record/libraries.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/message.h"
#include "cli/record/rpath.h"

#define TRACER "liblttng-ust.so.1"

static void cut_to_folder(char *path)
{
	char *slash = strrchr(path, '/');

	if (slash)
		*slash = '\0';
}

char *libraries_folder(void)
{
	Dl_info library;
	char *path = NULL;

	if (dladdr(dlsym(RTLD_NEXT, "lttng_ust_ctl_metadata_create"), &library))
		path = realpath(library.dli_fname, NULL);
	cut_to_folder(must(path));
	return path;
}

static void prepend(const char *variable, const char *item)
{
	const char *old = getenv(variable);
	char *value = old && old[0] ? format("%s:%s", item, old) : must(strdup(item));

	setenv(variable, value, 1);
	free(value);
}

/* The file that execvp() will run, with links resolved; or NULL. */
static char *find_program(const char *name)
{
	struct words folders = {0};
	char *found = NULL;

	if (strchr(name, '/'))
		return realpath(name, NULL);
	words_add_split(&folders, getenv("PATH") ?: "/bin:/usr/bin", ":");
	for (size_t i = 0; !found && i < folders.count; i++) {
		char *path = format("%s/%s", folders.items[i], name);

		if (!access(path, X_OK))
			found = realpath(path, NULL);
		free(path);
	}
	words_fini(&folders);
	return found;
}

static bool holds_other_tracer(const char *entry, const char *origin, const char *our_folder)
{
	const char *rest = after_prefix(entry, "$ORIGIN") ?: after_prefix(entry, "${ORIGIN}");
	char *path = format("%s%s/" TRACER, rest ? origin : "", rest ?: entry);
	char *folder = realpath(path, NULL);
	bool is_other = false;

	if (folder) {
		cut_to_folder(folder);
		is_other = strcmp(folder, our_folder) != 0;
	}
	free(folder);
	free(path);
	return is_other;
}

/* The loader searches DT_RPATH before LD_LIBRARY_PATH. Only a preload comes earlier. */
static bool would_load_other_tracer(const char *name, const char *our_folder)
{
	char *program = find_program(name);
	char *rpath = program ? rpath_read(program) : NULL;
	struct words entries = {0};
	bool would = false;

	if (rpath) {
		cut_to_folder(program);
		words_add_split(&entries, rpath, ":");
	}
	for (size_t i = 0; i < entries.count; i++)
		would |= holds_other_tracer(entries.items[i], program, our_folder);
	words_fini(&entries);
	free(rpath);
	free(program);
	return would;
}

static bool add_preload(struct words *preloads, const char *folder, const char *name)
{
	char *path = format("%s/%s", folder, name);
	const bool exists = !access(path, R_OK);
	/* LD_PRELOAD cannot hold a space, but the loader also searches LD_LIBRARY_PATH. */
	const char *item = strchr(path, ' ') ? name : path;

	if (!exists)
		cli_message("cannot preload '%s': %m", path);
	else if (!words_have(preloads, item))
		words_add(preloads, strdup(item));
	free(path);
	return exists;
}

static bool add_probe_library(struct options *options, const char *folder)
{
	struct probe_problem problem;
	char *path = format("%s/" PROBE_LIBRARY, folder);
	const int error = probe_request_export(&options->probes,
					       strchr(path, ' ') ? PROBE_LIBRARY : path, &problem);

	if (error)
		cli_message("%s", problem.text);
	free(path);
	return !error;
}

bool libraries_arrange(struct options *options, const char *folder)
{
	/* Those that others need come first, or the program's path would supply them. */
	static const char *const tracer[] = {"liblttng-ust-common.so.1",
					     "liblttng-ust-tracepoint.so.1", TRACER};
	struct words preloads = {0};
	bool found = true;

	if (strpbrk(folder, ":;")) {
		cli_message(
			"LD_LIBRARY_PATH cannot name '%s'; install to a path with no ':' or ';'",
			folder);
		return false;
	}
	prepend("LD_LIBRARY_PATH", folder);
	for (size_t i = 0; i < options->preloads.count; i++)
		found &= add_preload(&preloads, folder, options->preloads.items[i]);
	if (would_load_other_tracer(options->command[0], folder)) {
		for (size_t i = 0; i < COUNT(tracer); i++)
			found &= add_preload(&preloads, folder, tracer[i]);
	}
	if (preloads.count) {
		char *list = words_join(&preloads, ":");

		prepend("LD_PRELOAD", list);
		free(list);
	}
	/* AddressSanitizer would end a program in which it is not the first library. */
	if (preloads.count || options->probes.count)
		prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
	words_fini(&preloads);
	return found && add_probe_library(options, folder);
}
