/* Reading one entry of DWARF. An attribute may be on the entry that it is an instance of. */
#ifndef CLI_DEBUG_ENTRY_H
#define CLI_DEBUG_ENTRY_H

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdbool.h>

/* Damaged DWARF can hold cycles. */
#define DEBUG_MAX_DEPTH 32

#define FOR_EACH_CHILD(child, parent) \
	for (Dwarf_Die child, *at_##child = dwarf_child(parent, &(child)) ? NULL : &(child); \
	     at_##child && dwarf_tag(at_##child) > 0; \
	     at_##child = dwarf_siblingof(&(child), &(child)) ? NULL : &(child))

static inline bool entry_flag(Dwarf_Die *entry, unsigned name)
{
	Dwarf_Attribute attribute;
	bool flag;

	return !dwarf_formflag(dwarf_attr_integrate(entry, name, &attribute), &flag) && flag;
}

static inline Dwarf_Word entry_number(Dwarf_Die *entry, unsigned name, Dwarf_Word otherwise)
{
	Dwarf_Attribute attribute;
	Dwarf_Word number;

	return dwarf_formudata(dwarf_attr_integrate(entry, name, &attribute), &number) ? otherwise
										       : number;
}

/* Empty if it has none. */
static inline const char *entry_text(Dwarf_Die *entry, unsigned name)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute)) ?: "";
}

static inline bool entry_follow(Dwarf_Die *entry, unsigned name, Dwarf_Die *target)
{
	Dwarf_Attribute attribute;

	return dwarf_formref_die(dwarf_attr_integrate(entry, name, &attribute), target);
}

/* What the source declared, of which this may be an instance. */
static inline Dwarf_Die entry_origin(Dwarf_Die entry)
{
	for (int i = 0; i < DEBUG_MAX_DEPTH && dwarf_hasattr(&entry, DW_AT_abstract_origin); i++)
		entry_follow(&entry, DW_AT_abstract_origin, &entry);
	return entry;
}

static inline Dwarf_Die entry_unit(Dwarf_Die *entry)
{
	Dwarf_Die unit = {0};

	dwarf_diecu(entry, &unit, NULL, NULL);
	return unit;
}

static inline int entry_language(Dwarf_Die *entry)
{
	Dwarf_Die unit = entry_unit(entry);

	return dwarf_srclang(&unit);
}

#endif
