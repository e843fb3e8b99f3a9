/*
 * The convention is the surest guide where the compiler had to keep to it. DWARF's own locations
 * may hold only after the prologue, or give a value that the function has already changed.
 */
#include "cli/debug/call.h"

#include "binary/name.h"
#include "cli/debug/convention.h"

#define WORD 8

struct expression {
	const Dwarf_Op *steps;
	size_t count;
};

static bool only_step(Dwarf_Die *entry, unsigned name, unsigned atom)
{
	Dwarf_Attribute attribute;
	Dwarf_Op *steps;
	size_t count;

	return !dwarf_getlocation(dwarf_attr(entry, name, &attribute), &steps, &count) && count &&
	       steps->atom == atom;
}

/* An unknown piece for anything that a caller cannot have set up. */
static struct piece read_start(const Dwarf_Op *step, Dwarf_Die *function)
{
	const unsigned atom = step->atom;
	const int64_t number = (int64_t)step->number;
	struct piece piece = {0};

	if (atom >= DW_OP_reg0 && atom <= DW_OP_reg31 && convention_passes_in(atom - DW_OP_reg0))
		return piece_of_register(atom - DW_OP_reg0, 0, WORD);
	if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
		piece = piece_of_register(PROBE_NO_REGISTER, atom - DW_OP_lit0, WORD);
	else if (atom >= DW_OP_const1u && atom <= DW_OP_consts)
		piece = piece_of_register(PROBE_NO_REGISTER, number, WORD);
	else if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31 &&
		 convention_passes_in(atom - DW_OP_breg0))
		piece = piece_of_register(atom - DW_OP_breg0, number, WORD);
	else if (atom == DW_OP_fbreg && number >= 0 &&
		 only_step(function, DW_AT_frame_base, DW_OP_call_frame_cfa))
		piece = piece_of_register(CONVENTION_STACK_POINTER, WORD + number, WORD);
	piece.is_memory = true;
	return piece;
}

static struct piece read_piece(struct expression expression, Dwarf_Die *function)
{
	struct piece piece =
		expression.count ? read_start(expression.steps, function) : (struct piece){0};

	for (size_t i = 1; i < expression.count; i++) {
		const struct place place = place_behind(piece.source, 0);

		if (expression.steps[i].atom == DW_OP_stack_value)
			piece.is_memory = false;
		else
			piece.is_known &= expression.steps[i].atom == DW_OP_deref &&
					  place_read(&place, 0, 8 * WORD, &piece.source);
	}
	return piece;
}

static struct place read_place(struct expression whole, Dwarf_Die *function)
{
	struct place place = {0};
	bool is_any_known = false;

	for (size_t first = 0, end; first < whole.count && place.count < PLACE_MAX_PIECES;
	     first = end + 1) {
		struct piece *piece = &place.pieces[place.count++];

		for (end = first; end < whole.count && whole.steps[end].atom != DW_OP_piece;)
			end++;
		*piece =
			read_piece((struct expression){whole.steps + first, end - first}, function);
		piece->size = end < whole.count ? whole.steps[end].number : INT32_MAX;
		is_any_known |= piece->is_known;
	}
	return is_any_known ? place : (struct place){0};
}

/* The first location at the address, even one that lasts for no instruction. */
static struct place stated_place(Dwarf_Die *parameter, Dwarf_Die *function, uint64_t address,
				 bool *is_for_address)
{
	Dwarf_Attribute attribute;
	Dwarf_Addr base, start, end;
	Dwarf_Sword constant;
	Dwarf_Op *steps;
	size_t count;

	*is_for_address = false;
	if (!dwarf_formsdata(dwarf_attr(parameter, DW_AT_const_value, &attribute), &constant)) {
		/* Forms of a fixed size hold a positive number without its leading zeros. */
		constant = (Dwarf_Sword)(dwarf_whatform(&attribute) == DW_FORM_sdata
						 ? (Dwarf_Word)constant
						 : entry_number(parameter, DW_AT_const_value,
								constant));
		return (struct place){{piece_of_register(PROBE_NO_REGISTER, constant, WORD)}, 1};
	}
	for (ptrdiff_t off = 0;
	     (off = dwarf_getlocations(dwarf_attr(parameter, DW_AT_location, &attribute), off,
				       &base, &start, &end, &steps, &count)) > 0;) {
		*is_for_address = start == address;
		if (*is_for_address || (start < address && address < end))
			return read_place((struct expression){steps, count}, function);
	}
	return (struct place){0};
}

static bool is_unoptimized(struct parameters *parameters, Dwarf_Die *function)
{
	for (size_t i = 0; i < parameters->count; i++) {
		Dwarf_Die *parameter = &parameters->items[i];

		if (type_of(parameter).kind != TYPE_RECORD &&
		    !only_step(parameter, DW_AT_location, DW_OP_fbreg))
			return false;
	}
	return !entry_flag(function, DW_AT_call_all_calls) &&
	       !entry_flag(function, DW_AT_GNU_all_call_sites);
}

/* GCC renames a function whose arguments it changes. LLVM does not, if no other file sees it. */
static bool keeps_arguments(struct parameters *parameters, Dwarf_Die *function)
{
	Dwarf_Die unit = entry_unit(function);

	return !strncmp(entry_text(&unit, DW_AT_producer), "GNU ", 4) ||
	       (entry_flag(function, DW_AT_external) && entry_language(function) != DW_LANG_Rust) ||
	       is_unoptimized(parameters, function);
}

void call_layout_read(struct call_layout *layout, struct debug_index *index, Dwarf_Die *function,
		      uint64_t address, const char *symbol)
{
	struct parameters *parameters = &layout->parameters;
	const bool is_changed =
		symbol[probe_original_length(symbol)] || strstr(symbol, ".part.") ||
		entry_number(function, DW_AT_calling_convention, DW_CC_normal) != DW_CC_normal;
	struct convention convention;
	bool is_usual;

	type_read_parameters(function, parameters);
	is_usual = !is_changed && keeps_arguments(parameters, function);
	layout->result = convention_start(&convention, index, function);
	if (is_changed)
		layout->result.count = 0;
	for (size_t i = 0; i < parameters->count; i++) {
		Dwarf_Die *parameter = &parameters->items[i];
		const struct place usual = convention_next(&convention, type_of(parameter));
		bool is_for_address;
		const struct place stated =
			stated_place(parameter, function, address, &is_for_address);
		const bool is_better = stated.count && is_for_address && convention.is_guess;

		layout->places[i] = is_usual && usual.count && !is_better ? usual : stated;
	}
}
