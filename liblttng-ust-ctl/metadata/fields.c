#include "liblttng-ust-ctl/metadata/fields.h"

#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/compiler.h"

/* Room for a name with the prefixes and suffixes that this file adds. */
#define NAME_ROOM (LTTNG_UST_MAX_NAME_LENGTH + 16)

struct named_struct {
	char *body; /* its members, as written */
	char wanted_name[NAME_ROOM];
	char name[NAME_ROOM];
};

/* Where fields are being written. */
struct scope {
	struct declarations *known;
	struct tsdl *out;
	unsigned int depth;
	bool in_named_struct;
};

static void write_members(struct scope scope, const struct lttng_ust_schema_field *fields,
			  uint32_t count);

static bool is_sequence(const struct lttng_ust_schema_field *field)
{
	return field->kind == LTTNG_UST_KIND_SEQUENCE ||
	       field->kind == LTTNG_UST_KIND_STRUCT_SEQUENCE;
}

static bool is_struct(const struct lttng_ust_schema_field *field)
{
	return field->kind >= LTTNG_UST_KIND_STRUCT &&
	       field->kind <= LTTNG_UST_KIND_STRUCT_SEQUENCE;
}

static void write_integer(struct tsdl *out, unsigned int size, unsigned int flags)
{
	tsdl_printf(out, "integer { size = %u; align = 8;%s%s%s%s }", size * 8,
		    flags & LTTNG_UST_FLAG_SIGNED ? " signed = true;" : "",
		    flags & LTTNG_UST_FLAG_HEX ? " base = 16;" : "",
		    flags & LTTNG_UST_FLAG_NETWORK ? " byte_order = be;" : "",
		    (flags & LTTNG_UST_FLAG_TEXT) && size == 1 ? " encoding = UTF8;" : "");
}

static void write_float(struct tsdl *out, unsigned int size)
{
	tsdl_printf(out, "floating_point { exp_dig = %d; mant_dig = %d; align = 8; }",
		    size == 4 ? 8 : 11, size == 4 ? 24 : 53);
}

static __int128 label_bound(uint64_t value, bool is_signed)
{
	return is_signed ? (__int128)(int64_t)value : (__int128)value;
}

/* Fits a range to an enum's integer, as readers demand. False if no value can match it. */
static bool fit_range(const struct lttng_ust_schema_field *field, __int128 *first, __int128 *last)
{
	const __int128 span = (__int128)1 << (field->size * 8);
	const __int128 min = field->flags & LTTNG_UST_FLAG_SIGNED ? -span / 2 : 0;
	const __int128 max = min + span - 1;
	/* A value of the other signedness is recorded with the same bits. */
	const __int128 shift = *last < min && *first >= -span / 2 ? span
			       : *first > max && *last < span     ? -span
								  : 0;

	*first = *first + shift < min ? min : *first + shift;
	*last = *last + shift > max ? max : *last + shift;
	return *first <= *last;
}

static void write_bound(struct tsdl *out, __int128 value)
{
	tsdl_printf(out, "%s%" PRIu64, value < 0 ? "-" : "",
		    (uint64_t)(value < 0 ? -value : value));
}

static void write_labels(struct scope scope, const struct lttng_ust_schema_field *field)
{
	__int128 next = 0;

	for (uint32_t i = 0; i < field->enumeration->label_count; i++) {
		const struct lttng_ust_schema_label *label = &field->enumeration->labels[i];
		__int128 first = next, last = next;

		if (!(label->flags & LTTNG_UST_LABEL_AUTO)) {
			first = label_bound(label->first,
					    label->flags & LTTNG_UST_LABEL_FIRST_SIGNED);
			last = label_bound(label->last, label->flags & LTTNG_UST_LABEL_LAST_SIGNED);
		}
		next = last + 1;
		if (!fit_range(field, &first, &last))
			continue;
		tsdl_indent(scope.out, scope.depth + 1);
		tsdl_quote(scope.out, label->text);
		tsdl_add(scope.out, " = ");
		write_bound(scope.out, first);
		if (last != first) {
			tsdl_add(scope.out, " ... ");
			write_bound(scope.out, last);
		}
		tsdl_add(scope.out, ",\n");
	}
}

/* Readers refuse an enum with no label, so that one is a plain integer. */
static void write_enum(struct scope scope, const struct lttng_ust_schema_field *field)
{
	struct tsdl labels = {0};

	write_labels((struct scope){.out = &labels, .depth = scope.depth}, field);
	if (labels.size)
		tsdl_add(scope.out, "enum : ");
	write_integer(scope.out, field->size, field->flags & ~LTTNG_UST_FLAG_TEXT);
	if (labels.size) {
		tsdl_add(scope.out, " {\n");
		tsdl_indent(&labels, scope.depth);
		tsdl_add(&labels, "}");
	}
	tsdl_take(scope.out, &labels);
}

static bool has_member(const struct lttng_ust_schema_struct *structure, const char *stem,
		       const char *suffix)
{
	const size_t length = strlen(stem);

	for (uint32_t i = 0; i < structure->field_count; i++) {
		const char *name = structure->fields[i].name;

		if (!strncmp(name, stem, length) && !strcmp(name + length, suffix))
			return true;
	}
	return false;
}

/*
 * Babeltrace 2.0 drops one more leading underscore from a member each time that it copies a named
 * struct. A struct that needs such a member is written in place, where it is never copied.
 */
static bool can_be_named(const struct lttng_ust_schema_struct *structure)
{
	for (uint32_t i = 0; i < structure->field_count; i++) {
		const struct lttng_ust_schema_field *field = &structure->fields[i];

		if (field->flags & LTTNG_UST_FLAG_HIDDEN)
			continue;
		if (field->name[0] == '_' ||
		    (is_sequence(field) && has_member(structure, field->name, "_length")) ||
		    (is_struct(field) && !can_be_named(field->structure)))
			return false;
	}
	return true;
}

static int compare_layouts(const void *left, const void *right)
{
	const struct named_struct *a = left, *b = right;
	const int order = strcmp(a->wanted_name, b->wanted_name);

	return order ? order : strcmp(a->body, b->body);
}

static int compare_names(const void *left, const void *right)
{
	const struct named_struct *a = left, *b = right;

	return strcmp(a->name, b->name);
}

static void destroy_named(void *entry)
{
	struct named_struct *named = entry;

	free(named->body);
	free(named);
}

static void keep_named(void *entry __attribute__((unused)))
{
}

void declarations_fini(struct declarations *known)
{
	tdestroy(known->by_name, keep_named);
	tdestroy(known->by_layout, destroy_named);
	free(known->text.data);
}

static void choose_name(const struct declarations *known, struct named_struct *named)
{
	const char *prefix = tsdl_is_free_word(named->wanted_name) ? "" : "struct_";
	const int length =
		snprintf(named->name, sizeof(named->name), "%s%.255s", prefix, named->wanted_name);

	for (unsigned int n = 2; tfind(named, &known->by_name, compare_names); n++)
		snprintf(named->name + length, sizeof(named->name) - length, "_%u", n);
}

/* Returns the name under which the layout is declared, or NULL without memory. */
static const char *declare_struct(struct declarations *known,
				  const struct lttng_ust_schema_struct *structure)
{
	struct named_struct *named = calloc(1, sizeof(*named)), **entry = NULL;
	struct tsdl body = {0};

	if (!named)
		return NULL;
	tsdl_add(&body, " {\n");
	write_members((struct scope){known, &body, 1, true}, structure->fields,
		      structure->field_count);
	named->body = body.data;
	snprintf(named->wanted_name, sizeof(named->wanted_name), "%s", structure->name);
	if (!body.failed)
		entry = tsearch(named, &known->by_layout, compare_layouts);
	if (!entry || *entry != named) {
		destroy_named(named);
		return entry ? (*entry)->name : NULL;
	}
	choose_name(known, named);
	tsdl_printf(&known->text, "struct %s", named->name);
	tsdl_add(&known->text, named->body);
	tsdl_add(&known->text, "};\n\n");
	return tsearch(named, &known->by_name, compare_names) ? named->name : NULL;
}

static void write_struct(struct scope scope, const struct lttng_ust_schema_struct *structure)
{
	if (scope.in_named_struct || can_be_named(structure)) {
		const char *name = declare_struct(scope.known, structure);

		if (name)
			tsdl_printf(scope.out, "struct %s", name);
		else
			scope.out->failed = true;
		return;
	}
	tsdl_add(scope.out, "struct {\n");
	fields_write(scope.known, scope.out, structure->fields, structure->field_count,
		     scope.depth + 1);
	tsdl_indent(scope.out, scope.depth);
	tsdl_add(scope.out, "}");
}

/* An application context: a tag, then a variant that it selects. */
static void write_dynamic(struct scope scope, const char *name)
{
	static const char *const choices[] = {"none",   "int8",  "int16",  "int32",
					      "int64",  "uint8", "uint16", "uint32",
					      "uint64", "float", "double", "string"};
	struct tsdl *out = scope.out;

	tsdl_add(out, "enum : ");
	write_integer(out, 1, LTTNG_UST_FLAG_SIGNED);
	for (unsigned int tag = 0; tag < ARRAY_SIZE(choices); tag++)
		tsdl_printf(out, "%s \"_%s\" = %u", tag ? "," : " {", choices[tag], tag);
	tsdl_printf(out, " } _%s_tag;\n", name);
	tsdl_indent(out, scope.depth);
	tsdl_printf(out, "variant <_%s_tag> {\n", name);
	for (unsigned int tag = 0; tag < ARRAY_SIZE(choices); tag++) {
		tsdl_indent(out, scope.depth + 1);
		if (tag == 0)
			tsdl_add(out, "struct { }");
		else if (tag <= 8)
			write_integer(out, 1u << (tag - 1) % 4,
				      tag <= 4 ? LTTNG_UST_FLAG_SIGNED : 0);
		else if (tag <= 10)
			write_float(out, tag == 9 ? 4 : 8);
		else
			tsdl_add(out, "string");
		tsdl_printf(out, " _%s;\n", choices[tag]);
	}
	tsdl_indent(out, scope.depth);
	tsdl_add(out, "}");
}

/* Of a scalar, or of the elements of an array or sequence. */
static void write_type(struct scope scope, const struct lttng_ust_schema_field *field)
{
	switch (field->kind) {
	case LTTNG_UST_KIND_INTEGER:
		write_integer(scope.out, field->size, field->flags & ~LTTNG_UST_FLAG_TEXT);
		break;
	case LTTNG_UST_KIND_ARRAY:
	case LTTNG_UST_KIND_SEQUENCE:
		write_integer(scope.out, field->size, field->flags);
		break;
	case LTTNG_UST_KIND_FLOAT:
		write_float(scope.out, field->size);
		break;
	case LTTNG_UST_KIND_STRING:
		tsdl_add(scope.out, "string");
		break;
	case LTTNG_UST_KIND_ENUM:
		write_enum(scope, field);
		break;
	case LTTNG_UST_KIND_DYNAMIC:
		write_dynamic(scope, field->name);
		break;
	default:
		write_struct(scope, field->structure);
	}
}

static void write_member(struct scope scope, const struct lttng_ust_schema_field *field)
{
	const char *length_prefix = scope.in_named_struct ? "_" : "__";
	char name[NAME_ROOM];

	if (is_sequence(field)) {
		tsdl_indent(scope.out, scope.depth);
		write_integer(scope.out, field->length_size, 0);
		tsdl_printf(scope.out, " %s%s_length;\n", length_prefix, field->name);
	}
	tsdl_indent(scope.out, scope.depth);
	write_type(scope, field);
	/* Readers drop one underscore, which hides keywords. Before `Bool` it would make one. */
	snprintf(name, sizeof(name), "_%s", field->name);
	tsdl_printf(scope.out, " %s", tsdl_is_free_word(name) ? name : field->name);
	if (is_sequence(field))
		tsdl_printf(scope.out, "[%s%s_length]", length_prefix, field->name);
	else if (field->kind == LTTNG_UST_KIND_ARRAY || field->kind == LTTNG_UST_KIND_STRUCT_ARRAY)
		tsdl_printf(scope.out, "[%" PRIu32 "]", field->count);
	tsdl_add(scope.out, ";\n");
}

static void write_members(struct scope scope, const struct lttng_ust_schema_field *fields,
			  uint32_t count)
{
	for (uint32_t i = 0; i < count; i++) {
		if (!(fields[i].flags & LTTNG_UST_FLAG_HIDDEN))
			write_member(scope, &fields[i]);
	}
}

void fields_write(struct declarations *known, struct tsdl *out,
		  const struct lttng_ust_schema_field *fields, uint32_t count, unsigned int depth)
{
	write_members((struct scope){known, out, depth, false}, fields, count);
}
