/* Compares a specification's names with those of a file. */
#include "binary/match.h"

#include <errno.h>
#include <inttypes.h>
#include <libiberty/demangle.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "binary/name.h"
#include "binary/overload.h"
#include "common/base/array.h"
#include "common/base/distance.h"
#include "common/base/libraries.h"
#include "common/base/pattern.h"
#include "common/base/table.h"

#define NAME_SIZE sizeof(((struct probe_near *)NULL)->names[0])
#define TOO_FAR UINT_MAX
#define RUST_HASH_LENGTH 17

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

/* A clone has its own idea of where the arguments and the result are. */
static bool suits_clones(const struct probe_spec *spec)
{
	return !spec->has_result && (spec->list != PROBE_LIST_TYPED || !spec->field_count);
}

static bool is_named(const char *pattern, const char *name)
{
	return name && (pattern_matches(pattern, name) || probe_same_words(pattern, name));
}

/* Rust's older mangling ends with a hash, by which one instance can be chosen. */
static char *match_with_hash(const char *pattern, const char *symbol)
{
	char *name = strstr(pattern, "::") && strstr(symbol, "17h")
			     ? cplus_demangle_v3(symbol, DMGL_NO_OPTS)
			     : NULL;

	if (name && pattern_matches(pattern, name))
		return name;
	free(name);
	return NULL;
}

/* The name of its events, or NULL. `demangled` is what probe_demangle() gives for the symbol. */
static char *match_name(const struct probe_spec *spec, const char *symbol, const char *demangled,
			bool takes_clones)
{
	const char *pattern = spec->name, *name = demangled ?: symbol;
	char *original, *plain, *found = NULL;

	if (!strcmp(pattern, symbol))
		return strdup(symbol);
	if (!demangled && !strchr(symbol, '.'))
		return pattern_matches(pattern, symbol) ? strdup(symbol) : NULL;
	original = strndup(name, probe_original_length(name));
	plain = probe_plain_name(name);
	if (is_named(pattern, name))
		found = strdup(name);
	else if (original && (takes_clones || !strcmp(original, name)) &&
		 (is_named(pattern, original) || is_named(pattern, plain)))
		found = strdup(original);
	/* "*n*" should not find C++ functions by the letters that encode their types. */
	else if ((!strncmp(pattern, "_Z", 2) || !strncmp(pattern, "_R", 2)) &&
		 pattern_matches(pattern, symbol))
		found = strdup(symbol);
	free(original);
	free(plain);
	return found ?: match_with_hash(pattern, symbol);
}

/* The last word of a name, which all the ways to write it share. */
static void find_leaf(const char *plain, char leaf[NAME_SIZE])
{
	const char *word = plain ? strrchr(plain, ':') ?: plain : "";

	word += strspn(word, ":~");
	snprintf(leaf, NAME_SIZE, "%.*s", (int)strspn(word, PROBE_WORD), word);
}

/* A word that every matching symbol holds, so that few need demangling. It may be empty. */
static void choose_clue(const char *pattern, char clue[NAME_SIZE])
{
	char *demangled = probe_demangle(pattern), *plain = probe_plain_name(demangled ?: pattern);

	find_leaf(plain, clue);
	free(demangled);
	free(plain);
	if (pattern_has_wildcards(pattern) || strstr(pattern, "operator") ||
	    strstr(pattern, "std::") || (!strncmp(pattern, "_Z", 2) && !strstr(pattern, clue)) ||
	    (*clue == 'h' && strlen(clue) == RUST_HASH_LENGTH))
		*clue = '\0';
}

static int compare_keys(const void *left, const void *right)
{
	const struct probe_key *a = left, *b = right;

	return (a->hash > b->hash) - (a->hash < b->hash)
		       ?: (a->function > b->function) - (a->function < b->function);
}

void probe_binary_index(struct probe_binary *binary)
{
	char leaf[NAME_SIZE];

	binary->keys = calloc(binary->function_count + 1, sizeof(*binary->keys));
	if (!binary->keys)
		return;
	for (size_t i = 0; i < binary->function_count; i++) {
		const struct probe_function *function = &binary->functions[i];
		char *demangled = probe_demangle(function->name);
		char *plain = probe_plain_name(demangled ?: function->name);

		find_leaf(plain, leaf);
		binary->keys[i] =
			(struct probe_key){table_hash_text(0, leaf), function, demangled, plain};
	}
	qsort(binary->keys, binary->function_count, sizeof(*binary->keys), compare_keys);
}

static size_t first_key(const struct probe_binary *binary, uint64_t hash)
{
	size_t low = 0;

	for (size_t high = binary->function_count; low < high;) {
		const size_t middle = low + (high - low) / 2;

		if (binary->keys[middle].hash < hash)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static bool find_address(struct probe_matches *matches, const struct probe_spec *spec,
			 const struct probe_binary *binary)
{
	struct probe_match match = {.address = spec->address};

	for (size_t i = 0; i < binary->function_count; i++) {
		const struct probe_function *function = &binary->functions[i];

		if (function->address == spec->address && !function->indirect &&
		    (!match.function ||
		     probe_compare_plainness(function->name, match.function->name) < 0))
			match.function = function;
	}
	if (match.function)
		match.name = probe_demangle(match.function->name) ?: strdup(match.function->name);
	else if (asprintf(&match.name, "0x%" PRIx64, spec->address) < 0)
		match.name = NULL;
	return probe_matches_add(matches, match);
}

/* A function that is not C++ has no overloads, so any signature may be its own. */
static enum probe_fit fit_of(const struct probe_spec *spec, const struct probe_function *function)
{
	char *parameters = probe_parameters(function->name);
	enum probe_fit fit = spec->is_signature_sure ? PROBE_FIT_TYPES : PROBE_FIT_NONE;

	if (parameters)
		fit = probe_overload_fit(spec->signature, parameters);
	free(parameters);
	return fit;
}

/* A list of types also names the first arguments of a longer overload, which therefore stays. */
static void choose_overload(struct probe_matches *matches, size_t first,
			    const struct probe_spec *spec)
{
	const bool keeps_longer = !spec->is_signature_sure && spec->list == PROBE_LIST_TYPED;
	enum probe_fit best = PROBE_FIT_START;
	size_t kept = first;

	for (size_t i = first; i < matches->count; i++) {
		const enum probe_fit fit = fit_of(spec, matches->items[i].function);

		best = MAX(best, fit);
	}
	if (best == PROBE_FIT_START && !spec->is_signature_sure)
		return;
	for (size_t i = first; i < matches->count; i++) {
		struct probe_match *match = &matches->items[i];
		const enum probe_fit fit = fit_of(spec, match->function);

		match->has_signature = fit == best && best != PROBE_FIT_START;
		if (match->has_signature || (keeps_longer && fit != PROBE_FIT_NONE))
			matches->items[kept++] = *match;
		else
			free(match->name);
	}
	matches->count = kept;
}

static bool consider(struct probe_matches *matches, const struct probe_spec *spec,
		     const struct probe_function *function, const char *demangled)
{
	const struct probe_match match = {
		.name = match_name(spec, function->name, demangled, suits_clones(spec)),
		.address = function->address,
		.indirect = function->indirect,
		.function = function};

	return !match.name || probe_matches_add(matches, match);
}

/* A glob's first word is in each name that it matches, in one form or another. */
static bool find_by_first_word(struct probe_matches *matches, const struct probe_spec *spec,
			       const struct probe_key *keys)
{
	const char *start = spec->name + strspn(spec->name, "*");
	const size_t length = MIN(strspn(start, PROBE_WORD), NAME_SIZE - 1);
	/* A name with a hash is a form that the keys do not hold. */
	const bool is_prefix = start == spec->name && !strstr(start, "::");
	bool is_whole = true;
	char word[NAME_SIZE];

	snprintf(word, sizeof(word), "%.*s", (int)length, start);
	for (const struct probe_key *key = keys; key->function; key++) {
		const char *const forms[] = {key->function->name, key->demangled, key->plain};
		bool holds = false;

		for (size_t i = 0; i < ARRAY_SIZE(forms) && !holds; i++)
			holds = forms[i] && (is_prefix ? !strncmp(forms[i], word, length)
						       : strstr(forms[i], word) != NULL);
		if (holds)
			is_whole &= consider(matches, spec, key->function, key->demangled);
	}
	return is_whole;
}

static bool find_functions(struct probe_matches *matches, const struct probe_spec *spec,
			   const struct probe_binary *binary)
{
	const size_t first = matches->count, count = binary->function_count;
	bool is_whole = true;
	char clue[NAME_SIZE];

	choose_clue(spec->name, clue);
	if (*clue && binary->keys) {
		const uint64_t hash = table_hash_text(0, clue);

		for (size_t i = first_key(binary, hash); i < count && binary->keys[i].hash == hash;
		     i++)
			is_whole &= consider(matches, spec, binary->keys[i].function,
					     binary->keys[i].demangled);
	} else if (binary->keys) {
		is_whole = find_by_first_word(matches, spec, binary->keys);
	} else {
		for (size_t i = 0; i < count; i++) {
			const struct probe_function *function = &binary->functions[i];
			char *demangled;

			if (!strstr(function->name, clue))
				continue;
			demangled = probe_demangle(function->name);
			is_whole &= consider(matches, spec, function, demangled);
			free(demangled);
		}
	}
	if (spec->signature)
		choose_overload(matches, first, spec);
	return is_whole;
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
		free(match.values);
		return false;
	}
	matches->items[matches->count++] = match;
	return true;
}

void probe_matches_fini(struct probe_matches *matches)
{
	for (size_t i = 0; i < matches->count; i++) {
		free(matches->items[i].name);
		free(matches->items[i].values);
	}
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
	if (spec->kind == PROBE_FUNCTION)
		return (spec->address ? find_address : find_functions)(matches, spec, binary);
	for (size_t i = 0; i < binary->site_count; i++) {
		const struct probe_sdt_site *site = &binary->sites[i];
		struct probe_match match = {.address = site->address, .site_idx = i};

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
		const char *symbol = binary->functions[i].name;
		char *demangled = probe_demangle(symbol);
		char *matched = match_name(spec, symbol, demangled, true);
		char *parameters = matched ? probe_parameters(symbol) : NULL;
		char name[NAME_SIZE];

		if (matched && !near->saw_name)
			*near = (struct probe_near){.saw_binary = true, .saw_name = true};
		snprintf(name, sizeof(name), "%s%s", demangled ?: symbol, parameters ?: "");
		if (matched || !near->saw_name)
			offer(near, name, matched ? 0 : distance(spec->name, demangled ?: symbol));
		free(demangled);
		free(matched);
		free(parameters);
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
	if (near->saw_name)
		what = spec->is_signature_sure
			       ? "no overload has this signature"
			       : "the compiler left only clones that take other arguments; write "
				 "(...) or no list, and no result";
	if (spec->binary && !near->saw_binary)
		what = "no such binary was found among the loaded objects";
	probe_fail(problem, -ENOENT, "probe '%.200s': %s%s", spec->text, what, list);
}
