/* Hands probes to a command, and reads what its processes report. */
#include "liblttng-ust-userspace-probe/lookup/request.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "liblttng-ust-userspace-probe/lookup/array.h"
#include "liblttng-ust-userspace-probe/lookup/match.h"

/* The command may change its folder, so a relative path is fixed now. */
static int anchor_path(struct probe_spec *spec, struct probe_problem *problem)
{
	char *folder = getcwd(NULL, 0), *text;
	enum probe_kind kind = spec->kind;
	int error;

	if (!folder ||
	    asprintf(&text, "%s/%s", folder, spec->text + strspn(spec->text, " \t")) < 0) {
		free(folder);
		return probe_fail(problem, -ENOENT, "cannot name the current folder");
	}
	probe_spec_fini(spec);
	error = probe_spec_parse(spec, kind, text, problem);
	free(text);
	free(folder);
	return error;
}

static int check_path(struct probe_spec *spec, struct probe_problem *problem)
{
	struct probe_binary *binary;
	int error;

	if (!spec->binary || !strchr(spec->binary, '/') || strpbrk(spec->binary, "*?["))
		return 0;
	error = probe_binary_open(spec->binary, &binary, problem);
	probe_binary_close(binary);
	return error || spec->binary[0] == '/' ? error : anchor_path(spec, problem);
}

int probe_request_add(struct probe_request *request, enum probe_kind kind, const char *text,
		      struct probe_problem *problem)
{
	struct probe_spec *spec;
	int error;

	if (!ARRAY_GROW(request->specs, request->count))
		return probe_out_of_memory(problem);
	spec = &request->specs[request->count];
	error = probe_spec_parse(spec, kind, text, problem);
	if (!error)
		error = check_path(spec, problem);
	if (error)
		probe_spec_fini(spec);
	else
		request->count++;
	return error;
}

static int append_variable(const char *name, char separator, const char *prefix, const char *text)
{
	const char *old = getenv(name);
	char *value;
	int result;

	if (old && *old)
		result = asprintf(&value, "%s%c%s%s", old, separator, prefix, text);
	else
		result = asprintf(&value, "%s%s", prefix, text);
	if (result < 0)
		return -1;
	result = setenv(name, value, 1);
	free(value);
	return result;
}

/*
 * The command's processes may change their user, so anyone may write to the file. Its name, in a
 * folder that others cannot list, is the secret.
 */
static int create_report(struct probe_request *request, struct probe_problem *problem)
{
	const char *parent = getenv("TMPDIR");
	char folder[PATH_MAX];
	int fd = -1;

	if (!parent || *parent != '/')
		parent = "/tmp";
	snprintf(folder, sizeof(folder), "%s/lttng-ust-probes-XXXXXX", parent);
	if (!mkdtemp(folder)) {
		probe_fail(problem, 0, "cannot create a folder in %s: %m", parent);
		return -EIO;
	}
	if (asprintf(&request->report_path, "%s/XXXXXX", folder) < 0)
		request->report_path = NULL;
	else
		fd = mkstemp(request->report_path);
	if (fd < 0) {
		probe_fail(problem, 0, "cannot create a file in %s: %m", folder);
		rmdir(folder);
		return -EIO;
	}
	fchmod(fd, 0622);
	chmod(folder, 0711);
	close(fd);
	return 0;
}

int probe_request_export(struct probe_request *request, const char *library,
			 struct probe_problem *problem)
{
	int error;

	if (!request->count)
		return 0;
	if (strpbrk(library, ": "))
		return probe_fail(problem, -EINVAL,
				  "cannot preload %s: its path has a space or a colon", library);
	error = create_report(request, problem);
	if (error)
		return error;
	error = setenv(PROBE_REPORT_VARIABLE, request->report_path, 1) ||
		append_variable("LD_PRELOAD", ':', "", library) ||
		(request->allow_traps && setenv(PROBE_TRAPS_VARIABLE, "1", 1));
	for (size_t i = 0; !error && i < request->count; i++) {
		const struct probe_spec *spec = &request->specs[i];

		error = append_variable(PROBE_LIST_VARIABLE, ';',
					spec->kind == PROBE_SDT ? "sdt=" : "probe=", spec->text);
	}
	return error ? probe_out_of_memory(problem) : 0;
}

/* Each distinct line of the report, in order. */
struct notes {
	char **lines;
	size_t count;
	void *tree;
};

static int compare_lines(const void *a, const void *b)
{
	return strcmp(a, b);
}

static void read_notes(struct notes *notes, const char *path)
{
	FILE *file = fopen(path, "re");
	char *line = NULL;
	size_t size = 0;

	while (file && getline(&line, &size, file) > 0) {
		line[strcspn(line, "\n")] = '\0';
		if (tfind(line, &notes->tree, compare_lines))
			continue;
		if (!ARRAY_GROW(notes->lines, notes->count) ||
		    !tsearch(line, &notes->tree, compare_lines))
			break;
		notes->lines[notes->count++] = line;
		line = NULL;
		size = 0;
	}
	free(line);
	if (file)
		fclose(file);
}

static bool was_found(const struct notes *notes, const struct probe_spec *spec)
{
	for (size_t i = 0; i < notes->count; i++) {
		if (notes->lines[i][0] == PROBE_NOTE_FOUND &&
		    strcmp(notes->lines[i] + 1, spec->text) == 0)
			return true;
	}
	return false;
}

static void explain_absence(const struct notes *notes, const struct probe_spec *spec,
			    struct probe_problem *problem)
{
	struct probe_near near = {0};
	struct probe_binary *binary;

	if (!notes->count) {
		probe_fail(
			problem, -ENOENT,
			"probe '%.200s': not found, because no process loaded the probe library; "
			"static and set-user-ID programs cannot be probed",
			spec->text);
		return;
	}
	for (size_t i = 0; i < notes->count; i++) {
		const char *line = notes->lines[i];

		if (*line != PROBE_NOTE_SEARCHED || probe_binary_open(line + 1, &binary, problem))
			continue;
		probe_near_search(&near, spec, line + 1, binary);
		probe_binary_close(binary);
	}
	probe_near_explain(&near, spec, problem);
}

size_t probe_request_conclude(const struct probe_request *request, void (*say)(const char *line))
{
	struct probe_problem problem;
	struct notes notes = {0};
	size_t missing = 0;

	if (!request->report_path)
		return 0;
	read_notes(&notes, request->report_path);
	for (size_t i = 0; i < notes.count; i++) {
		if (notes.lines[i][0] != PROBE_NOTE_PROBLEM)
			continue;
		probe_fail(&problem, 0, "%s", notes.lines[i] + 1);
		say(problem.text);
	}
	for (size_t i = 0; i < request->count; i++) {
		if (was_found(&notes, &request->specs[i]))
			continue;
		explain_absence(&notes, &request->specs[i], &problem);
		say(problem.text);
		missing++;
	}
	tdestroy(notes.tree, free);
	free(notes.lines);
	return missing;
}

void probe_request_fini(struct probe_request *request)
{
	for (size_t i = 0; i < request->count; i++)
		probe_spec_fini(&request->specs[i]);
	free(request->specs);
	if (request->report_path && !unlink(request->report_path))
		rmdir(dirname(request->report_path));
	free(request->report_path);
	*request = (struct probe_request){0};
}
