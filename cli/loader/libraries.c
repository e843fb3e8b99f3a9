#include "cli/loader/libraries.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <lttng/marker/abi.h>

#include "cli/base/message.h"
#include "cli/loader/loader.h"

#define LINKS_FOLDER "lttng-ust-fast"

static void cut_to_folder(char *path)
{
	char *slash = strrchr(path, '/');

	if (slash)
		*slash = '\0';
}

char *libraries_folder(void)
{
	struct path path = path_of_object(dlsym(RTLD_NEXT, "lttng_ust_common_ctor"));

	cut_to_folder(path.text);
	return must(strdup(path.text));
}

static void prepend(const char *variable, const char *item)
{
	const char *old = getenv(variable);
	char *value = old && old[0] ? format("%s:%s", item, old) : must(strdup(item));

	setenv(variable, value, 1);
	free(value);
}

static bool holds_other_tracer(const char *entry, const char *origin, const char *our_folder)
{
	const char *rest = after_prefix(entry, "$ORIGIN") ?: after_prefix(entry, "${ORIGIN}");
	char *path = format("%s%s/" TRACER_LIBRARY, rest ? origin : "", rest ?: entry);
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

/* The loader searches DT_RPATH before LD_LIBRARY_PATH, unless a DT_RUNPATH cancels it. */
static bool would_load_other_tracer(const char *name, const char *our_folder)
{
	struct probe_problem problem;
	struct probe_binary *binary;
	struct words entries = {0};
	struct path program;
	bool would = false;

	if (!path_of_command(name, &program) || probe_binary_open(program.text, &binary, &problem))
		return false;
	if (!elf_file_dynamic_text(&binary->file, DT_RUNPATH))
		words_add_split(&entries, elf_file_dynamic_text(&binary->file, DT_RPATH) ?: "",
				":");
	cut_to_folder(program.text);
	for (size_t i = 0; i < entries.count; i++)
		would |= holds_other_tracer(entries.items[i], program.text, our_folder);
	words_fini(&entries);
	probe_binary_close(binary);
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

/*
 * An installation may share its folder with other libraries, as /usr/local/lib is shared, and
 * those must not displace the program's own. So it has a folder of links to ours alone.
 */
static void add_search_path(const char *folder)
{
	char *links = format("%s/" LINKS_FOLDER, folder);
	char *tracer = format("%s/" TRACER_LIBRARY, links);

	prepend("LD_LIBRARY_PATH", access(tracer, R_OK) ? folder : links);
	free(tracer);
	free(links);
}

/* Markers from the copied header open the tracer themselves, so no other program gets it. */
static void offer_tracer_to_markers(const char *folder)
{
	char *path = format("%s/" TRACER_LIBRARY, folder);

	setenv(LTTNG_UST__MARKERS_VARIABLE, path, 1);
	free(path);
}

bool libraries_arrange(const char *program, const char *folder, const struct words *helpers,
		       enum libraries_use use)
{
	const bool with_probes = use == LIBRARIES_FOR_PROBES;
	const char *inherited = getenv("LD_PRELOAD");
	struct words preloads = {0};
	bool found = true;

	if (strpbrk(folder, ":;")) {
		cli_message(
			"LD_LIBRARY_PATH cannot name '%s'; install to a path with no ':' or ';'",
			folder);
		return false;
	}
	add_search_path(folder);
	offer_tracer_to_markers(folder);
	for (size_t i = 0; i < helpers->count; i++)
		found &= add_preload(&preloads, folder, helpers->items[i]);
	/* Only a preload comes before that search. */
	if (would_load_other_tracer(program, folder)) {
		for (size_t i = 0; i < TRACER_CORE_COUNT; i++)
			found &= add_preload(&preloads, folder, tracer_libraries[i]);
	}
	if (preloads.count || with_probes) {
		char *list;

		found &= use == LIBRARIES_FOR_LISTING ||
			 add_preload(&preloads, folder, EXEC_LIBRARY);
		if (inherited && *inherited)
			words_add(&preloads, strdup(inherited));
		found &= !with_probes || add_preload(&preloads, folder, PROBE_LIBRARY);
		list = words_join(&preloads, ":");
		setenv("LD_PRELOAD", list, 1);
		free(list);
		/* AddressSanitizer would end a program in which it is not the first library. */
		prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
	}
	words_fini(&preloads);
	return found;
}
