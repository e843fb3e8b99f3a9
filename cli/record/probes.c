#include "cli/record/probes.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/base/map.h"
#include "cli/base/message.h"
#include "cli/debug/search.h"

#define MAX_PROBLEMS 100000

/* An object that a process has loaded. Its key is its path, then its file's identity. */
struct object {
	struct buffer answer;
};

struct probes {
	const struct probe_request *request;
	pthread_mutex_t lock; /* guards what follows */
	bool was_asked;
	bool *was_found; /* for each specification */
	struct map objects;
	struct map problems, notes; /* the keys are the texts */
};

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
	int error;

	if (!spec->binary || !strchr(spec->binary, '/') || strpbrk(spec->binary, "*?["))
		return 0;
	error = probe_binary_check(spec->binary, problem);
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

struct probes *probes_create(const struct probe_request *request)
{
	struct probes *probes = must(malloc(sizeof(*probes)));

	*probes = (struct probes){.request = request,
				  .lock = PTHREAD_MUTEX_INITIALIZER,
				  .was_found = must(calloc(request->count + 1, sizeof(bool))),
				  .objects.record_size = sizeof(struct object)};
	return probes;
}

static void answer_specs(const struct probe_request *request, struct buffer *answer)
{
	wire_put_u32(answer, request->allow_traps);
	for (size_t i = 0; i < request->count; i++) {
		wire_put_u32(answer, request->specs[i].kind);
		wire_put_text(answer, request->specs[i].text);
	}
}

static void remember(struct map *texts, const char *text)
{
	if (texts->count < MAX_PROBLEMS && !map_find(texts, text, strlen(text)))
		map_add(texts, text, strlen(text));
}

static void remember_all(struct map *texts, struct words *words)
{
	for (size_t i = 0; i < words->count; i++)
		remember(texts, words->items[i]);
	words_fini(words);
}

static int look_up(struct probes *probes, const char *path, int fd, struct buffer *answer)
{
	struct search_report report = {0};
	struct probe_problem problem;
	struct search *search;
	const int error = search_open(&search, path, fd, &problem);

	if (error)
		return error;
	if (probes->request->count > PROBE_FEW_SPECS)
		probe_binary_index(search_binary(search));
	for (size_t i = 0; i < probes->request->count; i++) {
		struct probe_matches matches = {0};

		search_find(search, &probes->request->specs[i], probes->was_found[i], &matches,
			    &report);
		probes->was_found[i] |= matches.count > 0;
		probe_put_matches(answer, &matches);
		probe_matches_fini(&matches);
	}
	remember_all(&probes->problems, &report.problems);
	remember_all(&probes->notes, &report.notes);
	search_close(search);
	return 0;
}

/* A build starts thousands of programs that load the same libraries, so answers are kept. */
static int answer_matches(struct probes *probes, const char *path, int fd, struct buffer *answer)
{
	struct buffer key = {0};
	struct object *object;
	struct stat file;
	int error = 0;

	if (fstat(fd, &file))
		return -errno;
	wire_put_text(&key, path);
	wire_put(&key,
		 (uint64_t[]){file.st_dev, file.st_ino, file.st_ctim.tv_sec, file.st_ctim.tv_nsec},
		 4 * sizeof(uint64_t));
	object = map_find(&probes->objects, must(key.failed ? NULL : key.data), key.size);
	if (!object) {
		object = map_add(&probes->objects, key.data, key.size);
		error = look_up(probes, path, fd, &object->answer);
		object->answer.failed |= error != 0;
	}
	buffer_fini(&key);
	if (object->answer.failed)
		return error ?: -ENOEXEC;
	buffer_add(answer, object->answer.data, object->answer.size);
	return 0;
}

int probes_answer(struct probes *probes, const struct buffer *question, int passed_fd,
		  struct buffer *answer)
{
	struct wire_cursor cursor = wire_cursor_over(question);
	const enum probe_question which = wire_get_u32(&cursor);
	const char *text = wire_get_text(&cursor, PATH_MAX);
	int error = 0;

	if (!wire_cursor_is_done(&cursor))
		return -EPROTO;
	pthread_mutex_lock(&probes->lock);
	probes->was_asked = true;
	if (which == PROBE_ASK_SPECS)
		answer_specs(probes->request, answer);
	else if (which == PROBE_ASK_MATCHES)
		error = answer_matches(probes, text, passed_fd, answer);
	else
		remember(&probes->problems, text);
	pthread_mutex_unlock(&probes->lock);
	return answer->failed ? -ENOMEM : error;
}

/* Near matches are slow to find, so `is_brief` leaves them out. */
static void explain_absence(const struct probes *probes, const struct probe_spec *spec,
			    bool is_brief)
{
	struct probe_problem problem;
	struct probe_near near = {.saw_binary = is_brief};
	struct search *search;
	bool is_inlined = false;

	if (!probes->was_asked) {
		cli_message("probe '%.200s': not found, because no process loaded the probe "
			    "library; static and set-user-ID programs cannot be probed",
			    spec->text);
		return;
	}
	for (size_t i = 0; i < probes->objects.count && !is_brief; i++) {
		const char *path = map_key(&probes->objects, probes->objects.records[i]);

		if (search_open(&search, path, -1, &problem))
			continue;
		probe_near_search(&near, spec, path, search_binary(search));
		/* The debug information of every library would take seconds to read. */
		if (spec->binary || !search_binary(search)->soname)
			is_inlined = is_inlined || search_finds_inlined(search, spec);
		search_close(search);
	}
	probe_near_explain(&near, spec, &problem);
	if (is_inlined && !near.saw_name)
		cli_message("probe '%.200s': every call of this function was inlined; probe its "
			    "caller, or build with -fno-inline",
			    spec->text);
	else
		cli_message("%s", problem.text);
}

bool probes_all_served(const struct probes *probes)
{
	return !probes->problems.count && !memchr(probes->was_found, false, probes->request->count);
}

void probes_report(const struct probes *probes)
{
	size_t absent = 0;

	for (size_t i = 0; i < probes->notes.count; i++)
		cli_message("%s", map_key(&probes->notes, probes->notes.records[i]));
	for (size_t i = 0; i < probes->problems.count; i++)
		cli_message("%s", map_key(&probes->problems, probes->problems.records[i]));
	for (size_t i = 0; i < probes->request->count; i++) {
		if (!probes->was_found[i])
			explain_absence(probes, &probes->request->specs[i],
					++absent > PROBE_FEW_SPECS);
	}
}
