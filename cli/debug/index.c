#include "cli/debug/index.h"

#include <string.h>

#include "cli/base/allocate.h"
#include "cli/base/map.h"

struct unit {
	Dwarf_Die entry;
	bool was_read;
};

struct stretch {
	uint64_t start, end;
	size_t unit_idx;
};

struct definition {
	Dwarf_Die entry;
	bool is_ambiguous;
};

struct debug_index {
	struct unit *units;
	size_t unit_count;
	struct stretch *stretches; /* by address */
	size_t stretch_count;
	struct map functions;   /* of Dwarf_Die, by address */
	struct map definitions; /* by name */
	struct map inlined;     /* the keys are symbols */
};

static int compare_stretches(const void *left, const void *right)
{
	const struct stretch *a = left, *b = right;

	return (a->start > b->start) - (a->start < b->start);
}

/* Clang writes no table of addresses, so the units are asked. */
struct debug_index *debug_index_create(Dwarf *dwarf)
{
	struct debug_index *index = must(calloc(1, sizeof(*index)));
	Dwarf_Die entry, split;
	uint8_t kind;

	index->functions.record_size = sizeof(Dwarf_Die);
	index->definitions.record_size = sizeof(struct definition);
	for (Dwarf_CU *unit = NULL;
	     !dwarf_get_units(dwarf, unit, &unit, NULL, &kind, &entry, &split);) {
		struct stretch stretch = {.unit_idx = index->unit_count};
		Dwarf_Addr base;

		for (ptrdiff_t off = 0;
		     (off = dwarf_ranges(&entry, off, &base, &stretch.start, &stretch.end)) > 0;) {
			if (stretch.start)
				APPEND(index->stretches, index->stretch_count, stretch);
		}
		APPEND(index->units, index->unit_count,
		       (struct unit){.entry =
					     kind == DW_UT_skeleton && split.addr ? split : entry});
	}
	if (index->stretch_count)
		qsort(index->stretches, index->stretch_count, sizeof(*index->stretches),
		      compare_stretches);
	return index;
}

void debug_index_destroy(struct debug_index *index)
{
	map_fini(&index->functions);
	map_fini(&index->definitions);
	map_fini(&index->inlined);
	free(index->units);
	free(index->stretches);
	free(index);
}

static const char *symbol_of(Dwarf_Die *function)
{
	const char *symbol = entry_text(function, DW_AT_linkage_name);

	return *symbol ? symbol : entry_text(function, DW_AT_name);
}

static void add_function(struct debug_index *index, Dwarf_Die *function)
{
	Dwarf_Addr base, start, end;

	for (ptrdiff_t off = 0; (off = dwarf_ranges(function, off, &base, &start, &end)) > 0;) {
		if (!map_find(&index->functions, &start, sizeof(start)))
			*(Dwarf_Die *)map_add(&index->functions, &start, sizeof(start)) = *function;
	}
}

/* GCC splits a function in two, and may then "inline" the second half where it is declared. */
static void add_inlined(struct debug_index *index, Dwarf_Die *copy, Dwarf_Die *function)
{
	const char *symbol = symbol_of(copy);

	if (function && !strcmp(symbol, symbol_of(function)) &&
	    entry_number(copy, DW_AT_call_line, 0) == entry_number(function, DW_AT_decl_line, 0))
		return;
	if (*symbol && !map_find(&index->inlined, symbol, strlen(symbol)))
		map_add(&index->inlined, symbol, strlen(symbol));
}

static void add_definition(struct debug_index *index, Dwarf_Die *type)
{
	const char *name = dwarf_diename(type);
	struct definition *known;

	if (!name || dwarf_hasattr(type, DW_AT_declaration))
		return;
	known = map_find(&index->definitions, name, strlen(name));
	if (!known)
		*(struct definition *)map_add(&index->definitions, name, strlen(name)) =
			(struct definition){.entry = *type};
	else
		known->is_ambiguous |= dwarf_bytesize(&known->entry) != dwarf_bytesize(type) ||
				       entry_number(&known->entry, DW_AT_decl_line, 0) !=
					       entry_number(type, DW_AT_decl_line, 0);
}

static void read_scope(struct debug_index *index, Dwarf_Die *scope, Dwarf_Die *function,
		       unsigned depth)
{
	if (depth > 8 * DEBUG_MAX_DEPTH)
		return;
	FOR_EACH_CHILD (child, scope) {
		const int tag = dwarf_tag(&child);

		if (tag == DW_TAG_subprogram && dwarf_hasattr(&child, DW_AT_declaration))
			continue;
		if (tag == DW_TAG_subprogram)
			add_function(index, &child);
		else if (tag == DW_TAG_inlined_subroutine)
			add_inlined(index, &child, function);
		else if (tag == DW_TAG_structure_type || tag == DW_TAG_class_type ||
			 tag == DW_TAG_union_type)
			add_definition(index, &child);
		else if (tag != DW_TAG_namespace && tag != DW_TAG_lexical_block &&
			 tag != DW_TAG_module && tag != DW_TAG_enumeration_type)
			continue;
		read_scope(index, &child,
			   tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine ? &child
											: function,
			   depth + 1);
	}
}

static void read_unit(struct debug_index *index, struct unit *unit)
{
	/* An assembler describes every function as having no arguments. */
	if (!unit->was_read && dwarf_srclang(&unit->entry) != DW_LANG_Mips_Assembler)
		read_scope(index, &unit->entry, NULL, 0);
	unit->was_read = true;
}

size_t debug_index_read_all(struct debug_index *index)
{
	for (size_t i = 0; i < index->unit_count; i++)
		read_unit(index, &index->units[i]);
	return index->inlined.count;
}

static int compare_address(const void *key, const void *item)
{
	const uint64_t address = *(const uint64_t *)key;
	const struct stretch *stretch = item;

	return address < stretch->start ? -1 : address >= stretch->end;
}

bool debug_index_function(struct debug_index *index, uint64_t address, Dwarf_Die *function)
{
	const struct stretch *stretch =
		index->stretch_count ? bsearch(&address, index->stretches, index->stretch_count,
					       sizeof(*stretch), compare_address)
				     : NULL;
	const Dwarf_Die *found;

	if (stretch)
		read_unit(index, &index->units[stretch->unit_idx]);
	found = map_find(&index->functions, &address, sizeof(address));
	if (found)
		*function = *found;
	return found;
}

void debug_index_complete(struct debug_index *index, Dwarf_Die *type)
{
	const struct definition *definition;
	const char *name;

	entry_follow(type, DW_AT_signature, type);
	name = dwarf_diename(type);
	if (!name || !dwarf_hasattr(type, DW_AT_declaration))
		return;
	debug_index_read_all(index);
	definition = map_find(&index->definitions, name, strlen(name));
	if (definition && !definition->is_ambiguous)
		*type = definition->entry;
}

bool debug_index_was_inlined(const struct debug_index *index, Dwarf_Die *function)
{
	const char *symbol = symbol_of(function);

	return map_find(&index->inlined, symbol, strlen(symbol));
}

const char *debug_index_inlined_symbol(const struct debug_index *index, size_t idx)
{
	return map_key(&index->inlined, index->inlined.records[idx]);
}
