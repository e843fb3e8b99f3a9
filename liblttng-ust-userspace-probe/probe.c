/* Attaches a location in the calling process, and detaches it. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "liblttng-ust-userspace-probe/attach/engine.h"
#include "liblttng-ust-userspace-probe/attach/report.h"
#include "liblttng-ust-userspace-probe/location.h"

struct lttng_userspace_probe {
	struct probe_spec spec;
	struct attachment attachment;
};

/* The descriptor still leads to the file after the program has changed its folder. */
static char *current_path(const struct lttng_userspace_probe_location *location)
{
	char link[32], *path;

	snprintf(link, sizeof(link), "/proc/self/fd/%d", location->fd);
	path = realpath(link, NULL);
	return path ? path : strdup(location->path);
}

static int make_spec(struct probe_spec *spec, const struct lttng_userspace_probe_location *location,
		     struct probe_problem *problem)
{
	static const unsigned moments[] = {PROBE_AT_ENTRY, PROBE_AT_RETURN,
					   PROBE_AT_ENTRY | PROBE_AT_RETURN};

	*spec = (struct probe_spec){
		.kind = location->provider ? PROBE_SDT : PROBE_FUNCTION,
		.text = strdup(location->name),
		.binary = current_path(location),
		.provider = location->provider ? strdup(location->provider) : NULL,
		.name = strdup(location->name),
		.when = moments[location->instrumentation],
		.result = PROBE_DEFAULT_RESULT,
	};
	if (!spec->text || !spec->binary || !spec->name || (location->provider && !spec->provider))
		return probe_out_of_memory(problem);
	return 0;
}

static bool has_match(const struct probe_spec *spec, const struct probe_binary *binary)
{
	struct probe_matches matches = {0};
	const bool found =
		!probe_matches_find(&matches, spec, spec->binary, binary) || matches.count;

	probe_matches_fini(&matches);
	return found;
}

/* The file is asked, not the process, because the file may be loaded only later. */
static int check_name(const struct probe_spec *spec, struct probe_problem *problem)
{
	struct probe_near near = {0};
	struct probe_binary *binary;
	int error = probe_binary_open(spec->binary, &binary, problem);

	if (!error && !has_match(spec, binary)) {
		probe_near_search(&near, spec, spec->binary, binary);
		probe_near_explain(&near, spec, problem);
		error = -ENOENT;
	}
	probe_binary_close(binary);
	return error;
}

static int attach(struct lttng_userspace_probe *probe,
		  const struct lttng_userspace_probe_location *location, bool allow_trap)
{
	struct probe_problem problem;
	int error = make_spec(&probe->spec, location, &problem);

	if (!error)
		error = check_name(&probe->spec, &problem);
	if (error) {
		report_problem("%s", problem.text);
		return error;
	}
	probe->attachment = (struct attachment){.spec = &probe->spec, .allow_trap = allow_trap};
	engine_attach(&probe->attachment);
	error = probe->attachment.error;
	if (error)
		engine_detach(&probe->attachment);
	return error;
}

static void destroy(struct lttng_userspace_probe *probe)
{
	if (probe)
		probe_spec_fini(&probe->spec);
	free(probe);
}

int lttng_userspace_probe_location_attach(const struct lttng_userspace_probe_location *location,
					  unsigned int flags, struct lttng_userspace_probe **probe)
{
	bool was_muted;
	int error;

	if (probe)
		*probe = NULL;
	if (!location || !probe || (flags & ~LTTNG_USERSPACE_PROBE_ATTACH_ALLOW_TRAP))
		return -EINVAL;
	was_muted = own_work_set(true);
	*probe = calloc(1, sizeof(**probe));
	error = *probe ? attach(*probe, location, flags != 0) : -ENOMEM;
	if (error) {
		destroy(*probe);
		*probe = NULL;
	}
	own_work_set(was_muted);
	return error;
}

void lttng_userspace_probe_detach(struct lttng_userspace_probe *probe)
{
	bool was_muted = own_work_set(true);

	if (probe)
		engine_detach(&probe->attachment);
	destroy(probe);
	own_work_set(was_muted);
}
