#include "cli/debug/convention.h"

#include <sys/param.h>

#include "common/base/array.h"

#define WORD 8
#define FIRST_VECTOR 17
#define VECTOR_COUNT 8

static const uint8_t argument_registers[] = {5, 4, 1, 2, 8, 9};
static const uint8_t result_registers[] = {0, 1};

/* Of eight bytes. Where two meet, the greater holds. */
enum class {
	CLASS_NONE,
	CLASS_VECTOR,
	CLASS_GENERAL,
	CLASS_X87,
	CLASS_MEMORY,
	CLASS_REFERENCE, /* the caller passes its address */
	CLASS_UNKNOWN,
};

struct verdict {
	enum class words[2];
	uint64_t alignment;
};

static void mark(struct verdict *verdict, uint64_t off, uint64_t size, enum class class)
{
	for (uint64_t word = MIN(off / WORD, 1); word < 2; word++) {
		verdict->words[word] = MAX(verdict->words[word], class);
		if (off + size <= (word + 1) * WORD)
			break;
	}
}

/* A constructor that takes just a reference to its own class. */
static bool copies(Dwarf_Die *method, struct type *owner)
{
	const char *name = entry_text(method, DW_AT_name);
	const char *class = entry_text(&owner->entry, DW_AT_name);
	struct parameters parameters;
	struct type source;

	if (strlen(name) != strcspn(class, "<") || strncmp(name, class, strlen(name)) != 0)
		return false;
	type_read_parameters(method, &parameters);
	if (parameters.count != 2)
		return false;
	source = type_of(&parameters.items[1]);
	if (source.kind != TYPE_REFERENCE)
		return false;
	source = type_of(&source.entry);
	return source.kind == TYPE_RECORD && !strcmp(entry_text(&source.entry, DW_AT_name), class);
}

/* Whether a member makes its class one that cannot be copied as bytes. */
static bool is_special(Dwarf_Die *child, struct type *owner)
{
	if (entry_number(child, DW_AT_virtuality, 0))
		return true;
	if (dwarf_tag(child) != DW_TAG_subprogram || entry_flag(child, DW_AT_artificial) ||
	    entry_flag(child, DW_AT_deleted) ||
	    entry_number(child, DW_AT_defaulted, 0) == DW_DEFAULTED_in_class)
		return false;
	return *entry_text(child, DW_AT_name) == '~' || copies(child, owner);
}

static void classify(struct convention *convention, struct verdict *verdict, struct type type,
		     uint64_t off, unsigned depth);

static void classify_record(struct convention *convention, struct verdict *verdict,
			    struct type type, uint64_t off, unsigned depth)
{
	const Dwarf_Word stated = entry_number(&type.entry, DW_AT_calling_convention, 0);
	struct member member;

	if (dwarf_hasattr(&type.entry, DW_AT_declaration))
		mark(verdict, 0, WORD, CLASS_UNKNOWN);
	if (stated == DW_CC_pass_by_reference) {
		mark(verdict, 0, WORD, CLASS_REFERENCE);
		return;
	}
	FOR_EACH_CHILD (child, &type.entry) {
		convention->is_guess |= !stated && dwarf_tag(&child) == DW_TAG_subprogram;
		if (!stated && is_special(&child, &type))
			mark(verdict, 0, WORD, CLASS_REFERENCE);
		else if (!type_read_member(&child, &member))
			continue;
		else if (member.bit_count)
			mark(verdict, off + member.bit_off / 8, 1, CLASS_GENERAL);
		else
			classify(convention, verdict, member.type, off + member.bit_off / 8,
				 depth + 1);
	}
}

static void classify(struct convention *convention, struct verdict *verdict, struct type type,
		     uint64_t off, unsigned depth)
{
	const uint64_t part = type.kind == TYPE_COMPLEX ? type.size / 2 : type.size;
	struct type element;

	type_complete(&type, convention->index);
	if (type.kind == TYPE_UNKNOWN || depth > DEBUG_MAX_DEPTH) {
		mark(verdict, 0, WORD, CLASS_UNKNOWN);
	} else if (type.kind == TYPE_RECORD) {
		verdict->alignment =
			MAX(verdict->alignment, entry_number(&type.entry, DW_AT_alignment, 0));
		classify_record(convention, verdict, type, off, depth);
	} else if (type.kind == TYPE_ARRAY) {
		element = type_of(&type.entry);
		for (uint64_t at = 0; at < type.size && at < 2 * WORD; at += element.size ?: WORD)
			classify(convention, verdict, element, off + at, depth + 1);
	} else if (part) {
		const bool is_real = type.kind == TYPE_REAL || type.kind == TYPE_COMPLEX;
		const bool is_x87 = strstr(entry_text(&type.entry, DW_AT_name), "long double");

		verdict->alignment = MAX(verdict->alignment, part);
		mark(verdict, off, type.size,
		     off % part                         ? CLASS_MEMORY
		     : !is_real                         ? CLASS_GENERAL
		     : part <= WORD                     ? CLASS_VECTOR
		     : is_x87 && type.kind == TYPE_REAL ? CLASS_X87
							: CLASS_UNKNOWN);
	}
}

/* Returns the greater class. Rust passes a slice as C does a struct of two words. */
static enum class judge(struct convention *convention, struct type *type, struct verdict *verdict) {
	enum class whole;

		*verdict = (struct verdict){.alignment = WORD};
		type_complete(type, convention->index);
		if (convention->is_rust && type->size && !type_is_scalar(type) &&
		    *entry_text(&type->entry, DW_AT_name) != '&') return CLASS_UNKNOWN;
		classify(convention, verdict, *type, 0, 0);
		whole = MAX(verdict->words[0], verdict->words[1]);
		if (type->size > 2 * WORD ||
		    (whole == CLASS_X87 &&
		     verdict->words[0] != verdict->words[1])) return MAX(whole, CLASS_MEMORY);
		return whole;
}

static struct place in_registers(const struct verdict *verdict, const uint8_t *general,
				 unsigned *general_count, unsigned *vector_count)
{
	struct place place = {.count = 2};

	for (size_t i = 0; i < place.count; i++) {
		place.pieces[i].size = WORD;
		if (verdict->words[i] == CLASS_GENERAL)
			place.pieces[i] = piece_of_register(general[(*general_count)++], 0, WORD);
		else if (verdict->words[i] == CLASS_VECTOR)
			place.pieces[i] =
				piece_of_register(FIRST_VECTOR + (*vector_count)++, 0, WORD);
	}
	return place;
}

struct place convention_start(struct convention *convention, struct debug_index *index,
			      Dwarf_Die *function)
{
	struct type type = type_of(function);
	struct verdict verdict;
	enum class class;

	*convention = (struct convention){.index = index,
					  .is_rust = entry_language(function) == DW_LANG_Rust};
	class = judge(convention, &type, &verdict);
	convention->is_lost = class == CLASS_UNKNOWN;
	if (class == CLASS_UNKNOWN || class == CLASS_X87)
		return (struct place){0};
	if (class < CLASS_X87)
		return in_registers(&verdict, result_registers, &(unsigned){0}, &(unsigned){0});
	/* The caller passes the room for it first, and gets that address back. */
	convention->general_count = 1;
	return place_behind(piece_of_register(result_registers[0], 0, WORD).source, 0);
}

static bool has_registers(const struct convention *convention, const struct verdict *verdict)
{
	unsigned general = convention->general_count, vector = convention->vector_count;

	for (size_t i = 0; i < ARRAY_SIZE(verdict->words); i++) {
		general += verdict->words[i] == CLASS_GENERAL;
		vector += verdict->words[i] == CLASS_VECTOR;
	}
	return general <= ARRAY_SIZE(argument_registers) && vector <= VECTOR_COUNT;
}

struct place convention_next(struct convention *convention, struct type type)
{
	struct verdict verdict;
	const enum class class = judge(convention, &type, &verdict);
	struct probe_source pointer;
	struct place place;

	if (class == CLASS_REFERENCE) {
		verdict = (struct verdict){{CLASS_GENERAL}, WORD};
		type.size = WORD;
	}
	/* Rust splits a slice between the last register and the stack. */
	convention->is_lost |= class == CLASS_UNKNOWN || (convention->is_rust && type.size > WORD &&
							  !has_registers(convention, &verdict));
	if (convention->is_lost)
		return (struct place){0};
	if (class != CLASS_MEMORY && class != CLASS_X87 && has_registers(convention, &verdict)) {
		place = in_registers(&verdict, argument_registers, &convention->general_count,
				     &convention->vector_count);
	} else {
		convention->stack_off = roundup(convention->stack_off, verdict.alignment);
		place = place_behind(piece_of_register(CONVENTION_STACK_POINTER, 0, WORD).source,
				     (int64_t)(WORD + convention->stack_off));
		convention->stack_off += roundup(type.size, WORD);
	}
	return class == CLASS_REFERENCE && place_read(&place, 0, 8 * WORD, &pointer)
		       ? place_behind(pointer, 0)
		       : place;
}

bool convention_passes_in(unsigned dwarf_register)
{
	return memchr(argument_registers, (int)dwarf_register, sizeof(argument_registers)) ||
	       dwarf_register - FIRST_VECTOR < VECTOR_COUNT;
}
