#include "cli/debug/search.h"

#include "binary/name.h"
#include "cli/debug/file.h"
#include "cli/debug/type.h"
#include "cli/debug/values.h"
#include "common/base/pattern.h"

/* Of each kind and for each specification, since a glob can have thousands. */
#define MAX_SENTENCES 5

struct search {
	char *path;
	struct probe_binary *binary;
	struct debug_file *file;
	struct debug_index *index;
};

int search_open(struct search **search, const char *path, int fd, struct probe_problem *problem)
{
	struct probe_binary *binary;
	const int error = fd < 0 ? probe_binary_open(path, &binary, problem)
				 : probe_binary_read(fd, path, &binary, problem);

	if (error)
		return error;
	*search = must(malloc(sizeof(**search)));
	**search = (struct search){must(strdup(path)), binary, debug_file_open(binary, path, fd),
				   NULL};
	return 0;
}

void search_close(struct search *search)
{
	if (search->index)
		debug_index_destroy(search->index);
	debug_file_close(search->file);
	probe_binary_close(search->binary);
	free(search->path);
	free(search);
}

struct probe_binary *search_binary(const struct search *search)
{
	return search->binary;
}

struct debug_index *search_index(struct search *search)
{
	if (!search->index && debug_file_dwarf(search->file))
		search->index = debug_index_create(debug_file_dwarf(search->file));
	return search->index;
}

static bool is_method(Dwarf_Die *function)
{
	struct parameters parameters;

	type_read_parameters(function, &parameters);
	return parameters.count && entry_flag(&parameters.items[0], DW_AT_artificial);
}

static void move_words(struct words *to, struct words *from, const char *what, const char *name)
{
	for (size_t i = 0; i < from->count; i++)
		words_add(to, format("%s of %s: %s", what, name, from->items[i]));
	words_fini(from);
}

static void add_values(struct search *search, const struct probe_spec *spec,
		       struct probe_match *match, struct search_report *found)
{
	struct debug_index *index = search_index(search);
	struct values_report report = {0};
	Dwarf_Die function;

	/* An IFUNC's address is that of its resolver, which takes other arguments. */
	if (!index || match->indirect || !debug_index_function(index, match->address, &function))
		return;
	/* By position, the first field of a method would be a piece of `this`. */
	if (spec->list == PROBE_LIST_TYPED && !is_method(&function))
		return;
	values_find(match, spec, index, &function, &report);
	move_words(&found->problems, &report.mistakes, "cannot record an argument", match->name);
	move_words(&found->notes, &report.left_out, "left out", match->name);
	if (!pattern_has_wildcards(spec->name) && debug_index_was_inlined(index, &function))
		words_add(
			&found->notes,
			format("%s was also inlined, and those calls cannot be seen", match->name));
}

static bool wants_values(const struct probe_spec *spec, const struct probe_match *match)
{
	if (spec->list == PROBE_LIST_TYPED)
		return match->has_signature && !spec->is_signature_sure && spec->field_count;
	return spec->list == PROBE_LIST_PATHS || spec->is_signature_sure;
}

static void pass_on(struct words *to, struct words *from, const struct probe_spec *spec)
{
	for (size_t i = 0; i < from->count && i < MAX_SENTENCES; i++)
		words_add(to, format("probe '%.200s': %s", spec->text, from->items[i]));
	if (from->count > MAX_SENTENCES)
		words_add(to, format("probe '%.200s': and %zu more like that", spec->text,
				     from->count - MAX_SENTENCES));
	words_fini(from);
}

/* Installing libc's debug package must not make a probe on `init` or `parse*` see libc's own. */
static void drop_internals(struct search *search, const struct probe_spec *spec, bool is_known,
			   struct probe_matches *matches)
{
	size_t kept = 0;

	if (spec->binary || !search->binary->soname || !debug_file_is_installed(search->file) ||
	    (!is_known && !pattern_has_wildcards(spec->name)))
		return;
	for (size_t i = 0; i < matches->count; i++) {
		if (matches->items[i].function && matches->items[i].function->is_adopted)
			free(matches->items[i].name);
		else
			matches->items[kept++] = matches->items[i];
	}
	matches->count = kept;
}

void search_find(struct search *search, const struct probe_spec *spec, bool is_known,
		 struct probe_matches *matches, struct search_report *report)
{
	struct search_report found = {0};
	size_t chosen = 0, described = 0;

	if (!probe_matches_find(matches, spec, search->path, search->binary))
		out_of_memory();
	drop_internals(search, spec, is_known, matches);
	for (size_t i = 0; spec->kind == PROBE_FUNCTION && i < matches->count; i++) {
		chosen += matches->items[i].has_signature;
		if (wants_values(spec, &matches->items[i]))
			add_values(search, spec, &matches->items[i], &found);
		described += matches->items[i].has_values;
	}
	/* A glob also meets start-up code and assembly, which never have any. */
	if (spec->list == PROBE_LIST_PATHS && (!chosen || spec->is_signature_sure) &&
	    described < matches->count && (!described || !pattern_has_wildcards(spec->name)))
		words_add(&found.problems,
			  format("recorded without arguments, since %s has no debug information "
				 "for it; build with -g, install its debug package, or give the "
				 "types, as in f(int fd, str name)",
				 basename(search->path)));
	if (chosen && chosen < matches->count && spec->field_count)
		words_add(
			&found.notes,
			format("it also covers the overloads whose parameters begin so; to choose "
			       "one, add a list of arguments, as in '%s%s(...)' or '%s%s()'",
			       spec->name, spec->signature, spec->name, spec->signature));
	pass_on(&report->problems, &found.problems, spec);
	pass_on(&report->notes, &found.notes, spec);
}

bool search_finds_inlined(struct search *search, const struct probe_spec *spec)
{
	struct probe_binary inlined = {.soname = search->binary->soname};
	struct probe_matches matches = {0};
	size_t count;

	if (spec->kind != PROBE_FUNCTION || spec->address ||
	    !probe_matches_object(spec, search->path, inlined.soname) || !search_index(search))
		return false;
	count = debug_index_read_all(search->index);
	for (size_t i = 0; i < count; i++)
		APPEND(inlined.functions, inlined.function_count,
		       (struct probe_function){
			       .name = debug_index_inlined_symbol(search->index, i)});
	if (!probe_matches_find(&matches, spec, search->path, &inlined))
		out_of_memory();
	count = matches.count;
	probe_matches_fini(&matches);
	free(inlined.functions);
	return count;
}
