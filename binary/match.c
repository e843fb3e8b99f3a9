/* Compares a specification's names with those of a file. */
#include "binary/match.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "common/base/array.h"
#include "common/base/distance.h"
#include "common/base/libraries.h"
#include "common/base/pattern.h"

#define NAME_SIZE sizeof(((struct probe_near *)NULL)->names[0])
#define TOO_FAR UINT_MAX

/* "libz" and "libz.so" both name libz.so.1. */
static bool matches_file_name(const char *pattern, const char *name)
{
	const char *suffix = strstr(name, ".so");
	size_t length = strlen(pattern);

	return pattern_matches(pattern, name) || (suffix && strncmp(pattern, name, length) == 0 &&
						  name + length >= suffix && name[length] == '.');
}

static bool same_file(const char *left, const char *right)
{
	struct stat a, b;

	return !stat(left, &a) && !stat(right, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool probe_matches_object(const struct probe_spec *spec, const char *path, const char *soname)
{
	const char *pattern = spec->binary;
	char *real;
	bool found;

	if (!pattern)
		return true;
	if (strchr(pattern, '/'))
		return same_file(pattern, path) || pattern_matches(pattern, path);
	if (matches_file_name(pattern, basename(path)) ||
	    (soname && matches_file_name(pattern, soname)))
		return true;
	real = realpath(path, NULL);
	found = real && matches_file_name(pattern, basename(real));
	free(real);
	return found;
}

static char *match_function(const struct probe_spec *spec, const struct probe_function *function)
{
	char *demangled;

	if (strcmp(spec->name, function->name) == 0)
		return strdup(function->name);
	demangled = probe_demangle(function->name);
	if (demangled && pattern_matches(spec->name, demangled))
		return demangled;
	/* "*n*" should not find C++ functions by the letters that encode their types. */
	if (demangled && strncmp(spec->name, "_Z", 2) != 0) {
		free(demangled);
		return NULL;
	}
	free(demangled);
	return pattern_matches(spec->name, function->name) ? strdup(function->name) : NULL;
}

static bool matches_site(const struct probe_spec *spec, const struct probe_sdt_site *site)
{
	return pattern_matches(spec->provider, site->provider) &&
	       pattern_matches(spec->name, site->name);
}

bool probe_matches_add(struct probe_matches *matches, struct probe_match match)
{
	if (!match.name || !ARRAY_GROW(matches->items, matches->count)) {
		free(match.name);
		return false;
	}
	matches->items[matches->count++] = match;
	return true;
}

void probe_matches_fini(struct probe_matches *matches)
{
	for (size_t i = 0; i < matches->count; i++)
		free(matches->items[i].name);
	free(matches->items);
	*matches = (struct probe_matches){0};
}

bool probe_binary_is_tracer(const struct probe_binary *binary)
{
	return binary->soname && tracer_library_idx(binary->soname) >= 0;
}

bool probe_matches_find(struct probe_matches *matches, const struct probe_spec *spec,
			const char *path, const struct probe_binary *binary)
{
	bool is_whole = true;

	if ((!spec->binary && probe_binary_is_tracer(binary)) ||
	    !probe_matches_object(spec, path, binary->soname))
		return true;
	for (size_t i = 0; spec->kind == PROBE_FUNCTION && i < binary->function_count; i++) {
		const struct probe_function *function = &binary->functions[i];
		struct probe_match match = {match_function(spec, function), function->address, 0,
					    function->indirect};

		if (match.name)
			is_whole &= probe_matches_add(matches, match);
	}
	for (size_t i = 0; spec->kind == PROBE_SDT && i < binary->site_count; i++) {
		const struct probe_sdt_site *site = &binary->sites[i];
		struct probe_match match = {NULL, site->address, i, false};

		/* The linker leaves the notes of code that it discarded. */
		if (!site->address || !matches_site(spec, site))
			continue;
		if (asprintf(&match.name, "%s:%s", site->provider, site->name) < 0)
			match.name = NULL;
		is_whole &= probe_matches_add(matches, match);
	}
	return is_whole;
}

/* A misspelling ranks before a longer name that contains the wanted one. */
static unsigned distance(const char *wanted, const char *name)
{
	size_t length = strlen(wanted), other = strlen(name);
	size_t gap = MAX(length, other) - MIN(length, other), allowed = MIN(length / 4 + 1, 4);
	unsigned edits;

	if (length >= NAME_SIZE || other >= NAME_SIZE)
		return TOO_FAR;
	edits = gap <= allowed ? edit_distance(wanted, name) : TOO_FAR;
	if (edits <= allowed)
		return edits;
	return length > 2 && strstr(name, wanted) ? allowed + gap : TOO_FAR;
}

static void offer(struct probe_near *near, const char *name, unsigned rank)
{
	unsigned place = 0;

	if (rank == TOO_FAR)
		return;
	for (unsigned i = 0; i < near->count; i++) {
		if (strcmp(near->names[i], name) == 0)
			return;
		place += near->distances[i] <= rank;
	}
	if (place == PROBE_NEAR_COUNT)
		return;
	near->count = MIN(near->count + 1, PROBE_NEAR_COUNT);
	for (unsigned i = near->count - 1; i > place; i--) {
		memcpy(near->names[i], near->names[i - 1], NAME_SIZE);
		near->distances[i] = near->distances[i - 1];
	}
	snprintf(near->names[place], NAME_SIZE, "%s", name);
	near->distances[place] = rank;
}

static void offer_functions(struct probe_near *near, const struct probe_spec *spec,
			    const struct probe_binary *binary)
{
	for (size_t i = 0; i < binary->function_count; i++) {
		char *demangled = probe_demangle(binary->functions[i].name);
		const char *name = demangled ? demangled : binary->functions[i].name;

		offer(near, name, distance(spec->name, name));
		free(demangled);
	}
}

static void offer_sites(struct probe_near *near, const struct probe_spec *spec,
			const struct probe_binary *binary)
{
	for (size_t i = 0; i < binary->site_count; i++) {
		const struct probe_sdt_site *site = &binary->sites[i];
		unsigned rank = distance(spec->name, site->name);
		char name[NAME_SIZE];

		if (rank == TOO_FAR && pattern_matches(spec->provider, site->provider))
			rank--;
		snprintf(name, sizeof(name), "%s:%s", site->provider, site->name);
		offer(near, name, rank);
	}
}

void probe_near_search(struct probe_near *near, const struct probe_spec *spec, const char *path,
		       const struct probe_binary *binary)
{
	if (!probe_matches_object(spec, path, binary->soname)) {
		if (!near->saw_binary)
			offer(near, basename(path),
			      distance(basename(spec->binary), basename(path)));
		return;
	}
	if (!near->saw_binary)
		*near = (struct probe_near){.saw_binary = true};
	if (spec->kind == PROBE_SDT)
		offer_sites(near, spec, binary);
	else
		offer_functions(near, spec, binary);
}

void probe_near_explain(const struct probe_near *near, const struct probe_spec *spec,
			struct probe_problem *problem)
{
	char list[PROBE_NEAR_COUNT * (NAME_SIZE + 2) + 32] = "", *end = list;
	const char *what = spec->kind == PROBE_SDT ? "no such SDT site was found"
						   : "no such function was found";

	for (unsigned i = 0; i < near->count; i++)
		end = stpcpy(stpcpy(end, i ? ", " : "; near matches: "), near->names[i]);
	if (spec->binary && !near->saw_binary)
		what = "no such binary was found among the loaded objects";
	probe_fail(problem, -ENOENT, "probe '%.200s': %s%s", spec->text, what, list);
}
