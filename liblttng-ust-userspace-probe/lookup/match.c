/* Compares a specification's names with those of a file. */
#include "liblttng-ust-userspace-probe/lookup/match.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

#define NAME_SIZE sizeof(((struct probe_near *)NULL)->names[0])
#define TOO_FAR UINT_MAX

static bool matches(const char *pattern, const char *name)
{
	return strcmp(pattern, name) == 0 ||
	       (strpbrk(pattern, "*?[") && fnmatch(pattern, name, 0) == 0);
}

/* "libz" and "libz.so" both name libz.so.1. */
static bool matches_file_name(const char *pattern, const char *name)
{
	const char *suffix = strstr(name, ".so");
	size_t length = strlen(pattern);

	return matches(pattern, name) || (suffix && strncmp(pattern, name, length) == 0 &&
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
		return same_file(pattern, path) || matches(pattern, path);
	if (matches_file_name(pattern, basename(path)) ||
	    (soname && matches_file_name(pattern, soname)))
		return true;
	real = realpath(path, NULL);
	found = real && matches_file_name(pattern, basename(real));
	free(real);
	return found;
}

char *probe_match_function(const struct probe_spec *spec, const struct probe_function *function)
{
	char *demangled;

	if (strcmp(spec->name, function->name) == 0)
		return strdup(function->name);
	demangled = probe_demangle(function->name);
	if (demangled && matches(spec->name, demangled))
		return demangled;
	/* "*n*" should not find C++ functions by the letters that encode their types. */
	if (demangled && strncmp(spec->name, "_Z", 2) != 0) {
		free(demangled);
		return NULL;
	}
	free(demangled);
	return matches(spec->name, function->name) ? strdup(function->name) : NULL;
}

bool probe_matches_site(const struct probe_spec *spec, const struct probe_sdt_site *site)
{
	return matches(spec->provider, site->provider) && matches(spec->name, site->name);
}

/* Both are shorter than NAME_SIZE. */
static unsigned edit_distance(const char *a, const char *b)
{
	size_t length = strlen(b);
	unsigned row[NAME_SIZE];

	for (size_t j = 0; j <= length; j++)
		row[j] = j;
	for (; *a; a++) {
		unsigned diagonal = row[0]++;

		for (size_t j = 1; j <= length; j++) {
			bool differ =
				tolower((unsigned char)*a) != tolower((unsigned char)b[j - 1]);
			unsigned best = MIN(diagonal + differ, MIN(row[j], row[j - 1]) + 1);

			diagonal = row[j];
			row[j] = best;
		}
	}
	return row[length];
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

		if (rank == TOO_FAR && matches(spec->provider, site->provider))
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
