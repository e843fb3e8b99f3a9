#include "cli/debug/functions.h"

#include "binary/name.h"
#include "binary/overload.h"
#include "cli/base/map.h"
#include "cli/debug/type.h"

/* A clone goes by its original's name, as it does in a probe. */
static struct function_row row_of(const char *symbol)
{
	struct function_row row = {.name = probe_demangle(symbol) ?: must(strdup(symbol)),
				   .overload = probe_parameters(symbol) ?: format("%s", "")};

	row.name[probe_original_length(row.name)] = '\0';
	row.signature = format("%s", row.overload);
	row.symbol = format("%s", strcmp(row.name, symbol) ? symbol : "");
	return row;
}

static struct function_row describe(struct debug_index *index,
				    const struct probe_function *function)
{
	struct function_row row = row_of(function->name);
	struct text signature = {0};
	Dwarf_Die entry;

	row.address = function->address;
	if (!index || function->indirect || !debug_index_function(index, function->address, &entry))
		return row;
	type_add_signature(&signature, &entry);
	free(row.signature);
	row.signature = format("%s", text_string(&signature));
	text_fini(&signature);
	row.inlining = debug_index_was_inlined(index, &entry) ? INLINED_ALSO : INLINED_NEVER;
	return row;
}

static int compare_rows(const void *left, const void *right)
{
	const struct function_row *a = left, *b = right;

	return strcmp(a->name, b->name) ?: strcmp(a->overload, b->overload);
}

/* A list of plain types, such as (int), also covers longer overloads unless another list follows.
 */
static char *choice_of(const struct function_row *row, const struct function_row *rows,
		       size_t count)
{
	bool has_others = false, has_longer = false;

	for (size_t i = 0; i < count && *row->overload; i++) {
		has_others |= strcmp(rows[i].overload, row->overload) != 0;
		has_longer |=
			*rows[i].overload &&
			probe_overload_fit(row->overload, rows[i].overload) == PROBE_FIT_START;
	}
	return format("%s%s", has_others ? row->overload : "",
		      has_longer && !strpbrk(row->overload, "*&:") ? "()" : "");
}

static void settle_overloads(struct function_row *rows, size_t count)
{
	qsort(rows, count, sizeof(*rows), compare_rows);
	for (size_t first = 0, end; first < count; first = end) {
		struct words choices = {0};

		for (end = first; end < count && !strcmp(rows[end].name, rows[first].name);)
			end++;
		for (size_t i = first; i < end; i++)
			words_add(&choices, choice_of(&rows[i], &rows[first], end - first));
		for (size_t i = 0; i < choices.count; i++) {
			free(rows[first + i].overload);
			rows[first + i].overload = format("%s", choices.items[i]);
		}
		words_fini(&choices);
	}
}

struct function_row *functions_describe(struct search *search, size_t *count)
{
	const struct probe_binary *binary = search_binary(search);
	struct debug_index *index = search_index(search);
	const size_t inlined_count = index ? debug_index_read_all(index) : 0;
	struct function_row *rows = NULL;
	struct map names = {0};

	*count = 0;
	for (size_t i = 0; i < binary->function_count; i++) {
		const struct function_row row = describe(index, &binary->functions[i]);

		APPEND(rows, *count, row);
		if (!map_find(&names, row.name, strlen(row.name)))
			map_add(&names, row.name, strlen(row.name));
	}
	if (*count)
		settle_overloads(rows, *count);
	for (size_t i = 0; i < inlined_count; i++) {
		struct function_row row = row_of(debug_index_inlined_symbol(index, i));

		row.inlining = INLINED_ONLY;
		*row.overload = '\0';
		if (map_find(&names, row.name, strlen(row.name)))
			function_row_fini(&row);
		else
			APPEND(rows, *count, row);
	}
	map_fini(&names);
	return rows;
}

void function_row_fini(struct function_row *row)
{
	free(row->name);
	free(row->overload);
	free(row->signature);
	free(row->symbol);
}
