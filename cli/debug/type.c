#include "cli/debug/type.h"

static enum type_kind kind_of_base(Dwarf_Die *entry)
{
	switch (entry_number(entry, DW_AT_encoding, 0)) {
	case DW_ATE_signed:
	case DW_ATE_signed_char:
		return TYPE_SIGNED;
	case DW_ATE_unsigned:
	case DW_ATE_unsigned_char:
	case DW_ATE_boolean:
	case DW_ATE_UTF:
		return TYPE_UNSIGNED;
	case DW_ATE_float:
		return TYPE_REAL;
	case DW_ATE_complex_float:
		return TYPE_COMPLEX;
	default:
		return TYPE_UNKNOWN;
	}
}

static bool peel(Dwarf_Die *owner, Dwarf_Die *entry)
{
	return entry_follow(owner, DW_AT_type, entry) && !dwarf_peel_type(entry, entry);
}

static enum type_kind kind_of(Dwarf_Die *entry)
{
	Dwarf_Die base;

	switch (dwarf_tag(entry)) {
	case DW_TAG_base_type:
		return dwarf_bytesize(entry) ? kind_of_base(entry) : TYPE_VOID;
	case DW_TAG_enumeration_type:
		return peel(entry, &base) ? kind_of_base(&base) : TYPE_SIGNED;
	case DW_TAG_pointer_type:
		return TYPE_POINTER;
	case DW_TAG_reference_type:
	case DW_TAG_rvalue_reference_type:
		return TYPE_REFERENCE;
	case DW_TAG_array_type:
		return entry_flag(entry, DW_AT_GNU_vector) ? TYPE_UNKNOWN : TYPE_ARRAY;
	case DW_TAG_structure_type:
	case DW_TAG_class_type:
	case DW_TAG_union_type:
		return TYPE_RECORD;
	default:
		return TYPE_UNKNOWN;
	}
}

static void measure(struct type *type)
{
	Dwarf_Word size;

	type->size = dwarf_aggregate_size(&type->entry, &size) ? 0 : size;
}

struct type type_of(Dwarf_Die *owner)
{
	struct type type = {.kind = TYPE_VOID};

	if (!peel(owner, &type.entry))
		return type;
	entry_follow(&type.entry, DW_AT_signature, &type.entry);
	type.kind = kind_of(&type.entry);
	measure(&type);
	return type;
}

void type_complete(struct type *type, struct debug_index *index)
{
	if (type->kind != TYPE_RECORD)
		return;
	debug_index_complete(index, &type->entry);
	measure(type);
}

bool type_is_scalar(const struct type *type)
{
	if (type->kind == TYPE_REAL)
		return type->size == sizeof(float) || type->size == sizeof(double);
	return (type->kind == TYPE_SIGNED || type->kind == TYPE_UNSIGNED ||
		type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE) &&
	       __builtin_popcountll(type->size) == 1 && type->size <= sizeof(uint64_t);
}

bool type_is_plain_char(struct type *type)
{
	return type->size == 1 && !strcmp(entry_text(&type->entry, DW_AT_name), "char");
}

static bool read_offset(Dwarf_Die *child, Dwarf_Word *off)
{
	Dwarf_Attribute attribute;
	Dwarf_Op *steps;
	size_t count;

	*off = 0;
	if (!dwarf_attr(child, DW_AT_data_member_location, &attribute) ||
	    !dwarf_formudata(&attribute, off))
		return true;
	if (dwarf_getlocation(&attribute, &steps, &count) || count != 1 ||
	    steps->atom != DW_OP_plus_uconst)
		return false;
	*off = steps->number;
	return true;
}

bool type_read_member(Dwarf_Die *child, struct member *member)
{
	const int tag = dwarf_tag(child);
	Dwarf_Word off;

	if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) ||
	    dwarf_hasattr(child, DW_AT_declaration) || !read_offset(child, &off))
		return false;
	*member =
		(struct member){type_of(child), entry_number(child, DW_AT_data_bit_offset, 8 * off),
				entry_number(child, DW_AT_bit_size, 0)};
	/* Before version 4, bits are counted from the top of the integer that holds them. */
	if (dwarf_hasattr(child, DW_AT_bit_offset))
		member->bit_off += 8 * entry_number(child, DW_AT_byte_size, member->type.size) -
				   entry_number(child, DW_AT_bit_offset, 0) - member->bit_count;
	return true;
}

static void add_parameter(struct parameters *parameters, Dwarf_Die *entry)
{
	if (dwarf_tag(entry) == DW_TAG_formal_parameter && parameters->count < DEBUG_MAX_PARAMETERS)
		parameters->items[parameters->count++] = *entry;
}

static void list_parameters(Dwarf_Die *function, struct parameters *parameters)
{
	parameters->count = 0;
	FOR_EACH_CHILD (child, function) {
		add_parameter(parameters, &child);
		if (dwarf_tag(&child) != DW_TAG_GNU_formal_parameter_pack)
			continue;
		FOR_EACH_CHILD (packed, &child)
			add_parameter(parameters, &packed);
	}
}

/* The source's entry has the order. The compiled one has the places, and may lack some. */
void type_read_parameters(Dwarf_Die *function, struct parameters *parameters)
{
	Dwarf_Die origin = entry_origin(*function);
	struct parameters written, compiled;

	list_parameters(&origin, &written);
	list_parameters(function, &compiled);
	parameters->count = 0;
	for (size_t i = 0; i < written.count; i++) {
		Dwarf_Die *entry = &written.items[i];
		const char *name = entry_text(entry, DW_AT_name);
		size_t j = 0;

		while (j < compiled.count && entry_origin(compiled.items[j]).addr != entry->addr)
			j++;
		/* Only some variants of a constructor or a destructor take these. */
		if (j < compiled.count)
			add_parameter(parameters, &compiled.items[j]);
		else if (strcmp(name, "__in_chrg") != 0 && strcmp(name, "__vtt_parm") != 0)
			add_parameter(parameters, entry);
	}
}

static void add_sign(struct text *out, const char *sign)
{
	text_printf(out, "%s%s", strchr("*&", out->bytes[out->length - 1]) ? "" : " ", sign);
}

static const char *keyword_of(Dwarf_Die *entry)
{
	const int tag = dwarf_tag(entry), language = entry_language(entry);

	if (language != DW_LANG_C89 && language != DW_LANG_C99 && language != DW_LANG_C11)
		return "";
	return tag == DW_TAG_structure_type     ? "struct "
	       : tag == DW_TAG_union_type       ? "union "
	       : tag == DW_TAG_enumeration_type ? "enum "
						: "";
}

static void add_type(struct text *out, Dwarf_Die *owner, unsigned depth)
{
	Dwarf_Die entry;
	int tag;

	if (!entry_follow(owner, DW_AT_type, &entry) || depth > DEBUG_MAX_DEPTH) {
		text_add(out, "void");
		return;
	}
	entry_follow(&entry, DW_AT_signature, &entry);
	tag = dwarf_tag(&entry);
	if (dwarf_diename(&entry) || kind_of(&entry) == TYPE_RECORD ||
	    tag == DW_TAG_enumeration_type) {
		text_printf(out, "%s%s", keyword_of(&entry), dwarf_diename(&entry) ?: "{...}");
		return;
	}
	if (tag == DW_TAG_const_type && type_of(&entry).kind != TYPE_POINTER &&
	    type_of(&entry).kind != TYPE_REFERENCE)
		text_add(out, "const ");
	add_type(out, &entry, depth + 1);
	if (tag == DW_TAG_pointer_type)
		add_sign(out, "*");
	else if (kind_of(&entry) == TYPE_REFERENCE)
		add_sign(out, tag == DW_TAG_reference_type ? "&" : "&&");
	else if (tag == DW_TAG_array_type || tag == DW_TAG_subroutine_type)
		text_add(out, tag == DW_TAG_array_type ? "[]" : "()");
}

void type_add_signature(struct text *out, Dwarf_Die *function)
{
	const bool is_rust = entry_language(function) == DW_LANG_Rust;
	Dwarf_Die origin = entry_origin(*function);
	struct parameters parameters;

	type_read_parameters(function, &parameters);
	text_add(out, "(");
	for (size_t i = 0; i < parameters.count; i++) {
		const char *name = entry_text(&parameters.items[i], DW_AT_name);

		text_add(out, i ? ", " : "");
		if (is_rust && *name)
			text_printf(out, "%s: ", name);
		add_type(out, &parameters.items[i], 0);
		if (!is_rust && *name)
			add_sign(out, name);
	}
	FOR_EACH_CHILD (child, &origin) {
		if (dwarf_tag(&child) == DW_TAG_unspecified_parameters)
			text_add(out, parameters.count ? ", ..." : "...");
	}
	text_add(out, ")");
	if (type_of(function).kind == TYPE_VOID)
		return;
	text_add(out, " -> ");
	add_type(out, function, 0);
}
