#include "liblttng-ust-ctl/metadata/fields.h"

#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/ctf/names.h"
#include "common/schema/dynamic.h"
#include "common/schema/labels.h"
#include "common/schema/schema.h"

/* Room for a name with the prefixes and suffixes that this file adds. */
#define NAME_ROOM (LTTNG_UST_MAX_NAME_LENGTH + 32)

struct named_struct {
	char *body; /* its members, as written */
	char wanted_name[NAME_ROOM];
	char name[NAME_ROOM];
};

/* Where fields are being written. */
struct scope {
	struct declarations *known;
	struct buffer *out;
	unsigned int depth;
	bool in_named_struct;
};

static void write_members(struct scope scope, const struct lttng_ust_schema_field *fields,
			  uint32_t count);

static void write_integer(struct buffer *out, unsigned int size, unsigned int flags)
{
	tsdl_printf(out, "integer { size = %u; align = 8;%s%s%s%s }", size * 8,
		    flags & LTTNG_UST_FLAG_SIGNED ? " signed = true;" : "",
		    flags & LTTNG_UST_FLAG_HEX ? " base = 16;" : "",
		    flags & LTTNG_UST_FLAG_NETWORK ? " byte_order = be;" : "",
		    (flags & LTTNG_UST_FLAG_TEXT) && size == 1 ? " encoding = UTF8;" : "");
}

static void write_float(struct buffer *out, unsigned int size)
{
	tsdl_printf(out, "floating_point { exp_dig = %d; mant_dig = %d; align = 8; }",
		    size == 4 ? 8 : 11, size == 4 ? 24 : 53);
}

static void write_bound(struct buffer *out, __int128 value)
{
	tsdl_printf(out, "%s%" PRIu64, value < 0 ? "-" : "",
		    (uint64_t)(value < 0 ? -value : value));
}

static void write_labels(struct scope scope, const struct lttng_ust_schema_field *field)
{
	for (struct label_walk label = {.field = field}; label_next(&label);) {
		tsdl_indent(scope.out, scope.depth + 1);
		tsdl_quote(scope.out, label.text);
		tsdl_add(scope.out, " = ");
		write_bound(scope.out, label.first);
		if (label.last != label.first) {
			tsdl_add(scope.out, " ... ");
			write_bound(scope.out, label.last);
		}
		tsdl_add(scope.out, ",\n");
	}
}

/* Readers refuse an enum with no label, so that one is a plain integer. */
static void write_enum(struct scope scope, const struct lttng_ust_schema_field *field)
{
	struct buffer labels = {0};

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

static bool is_joined(const char *name, const char *stem, const char *suffix)
{
	const size_t length = strlen(stem);

	return !strncmp(name, stem, length) && !strcmp(name + length, suffix);
}

static bool can_name_length(const struct lttng_ust_schema_struct *structure, const char *stem)
{
	for (uint32_t i = 0; i < structure->field_count; i++) {
		if (is_joined(structure->fields[i].name, stem, "_length"))
			return false;
	}
	return stem[0] < '0' || stem[0] > '9';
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
		    (field_is_sequence(field) && !can_name_length(structure, field->name)) ||
		    (field_has_members(field) && !can_be_named(field->structure)))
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
	buffer_fini(&known->text);
}

static void choose_name(const struct declarations *known, struct named_struct *named)
{
	const char *prefix = ctf_is_free_word(named->wanted_name) ? "" : "struct_";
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
	struct buffer body = {0};

	if (!named)
		return NULL;
	tsdl_add(&body, " {\n");
	write_members((struct scope){known, &body, 1, true}, structure->fields,
		      structure->field_count);
	named->body = (char *)body.data;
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

static void write_type(struct scope scope, const struct lttng_ust_schema_field *field);

/* An application context: a tag, then a variant that it selects. */
static void write_dynamic(struct scope scope, const char *name)
{
	struct buffer *out = scope.out;

	write_enum(scope, &dynamic_tag_field);
	tsdl_printf(out, " _%s" DYNAMIC_TAG_SUFFIX ";\n", name);
	tsdl_indent(out, scope.depth);
	tsdl_printf(out, "variant <_%s" DYNAMIC_TAG_SUFFIX "> {\n", name);
	for (enum dynamic_tag tag = 0; tag < DYNAMIC_TAG_COUNT; tag++) {
		tsdl_indent(out, scope.depth + 1);
		if (tag == DYNAMIC_NONE)
			tsdl_add(out, "struct { }");
		else
			write_type(scope, &dynamic_choices[tag]);
		tsdl_printf(out, " _%s;\n", dynamic_choices[tag].name);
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

/* Whether readers show one of these fields, or a length of theirs, under this name. */
static bool is_shown(const struct lttng_ust_schema_field *fields, uint32_t count, const char *name)
{
	for (const struct lttng_ust_schema_field *field = fields; count; count--, field++) {
		if (field->flags & LTTNG_UST_FLAG_HIDDEN)
			continue;
		if (!strcmp(field->name, name) || (field_is_sequence(field) && name[0] == '_' &&
						   is_joined(name + 1, field->name, "_length")))
			return true;
	}
	return false;
}

/*
 * Spells a name of field `idx`. Readers drop one underscore, which hides keywords. But it would
 * make `Bool` a keyword, and Babeltrace 2.0 takes `_x` for a repeat of a field shown as `_x`.
 */
static void spell(char spelling[NAME_ROOM], const char *name,
		  const struct lttng_ust_schema_field *fields, uint32_t idx, uint32_t count)
{
	snprintf(spelling, NAME_ROOM, "_%.270s", name);
	if (ctf_is_free_word(spelling) && !is_shown(fields, idx, spelling))
		return;
	if (name[0] != '_' && ctf_is_free_word(name)) {
		snprintf(spelling, NAME_ROOM, "%s", name);
		return;
	}
	/* No two fields have a suffix in common, and no later one may seem to repeat this. */
	do {
		snprintf(spelling, NAME_ROOM, "_%.270s_%" PRIu32, name, idx);
		idx += count;
	} while (is_shown(fields, count, spelling) || is_shown(fields, count, spelling + 1) ||
		 (name[0] == '_' && is_shown(fields, count, spelling + 2)));
}

static void write_member(struct scope scope, const struct lttng_ust_schema_field *fields,
			 uint32_t idx, uint32_t count)
{
	const struct lttng_ust_schema_field *field = &fields[idx];
	char name[NAME_ROOM], length[NAME_ROOM];

	if (field_is_sequence(field)) {
		snprintf(name, sizeof(name), SCHEMA_LENGTH_NAME, field->name);
		/* A copy would lose the underscore, and the sequence's reference would keep it. */
		if (scope.in_named_struct)
			snprintf(length, sizeof(length), "%s_length", field->name);
		else
			spell(length, name, fields, idx, count);
		tsdl_indent(scope.out, scope.depth);
		write_integer(scope.out, field->length_size, 0);
		tsdl_printf(scope.out, " %s;\n", length);
	}
	tsdl_indent(scope.out, scope.depth);
	write_type(scope, field);
	spell(name, field->name, fields, idx, count);
	tsdl_printf(scope.out, " %s", name);
	if (field_is_sequence(field))
		tsdl_printf(scope.out, "[%s]", length);
	else if (field_is_array(field))
		tsdl_printf(scope.out, "[%" PRIu32 "]", field->count);
	tsdl_add(scope.out, ";\n");
}

static void write_members(struct scope scope, const struct lttng_ust_schema_field *fields,
			  uint32_t count)
{
	for (uint32_t i = 0; i < count; i++) {
		if (!(fields[i].flags & LTTNG_UST_FLAG_HIDDEN))
			write_member(scope, fields, i, count);
	}
}

void fields_write(struct declarations *known, struct buffer *out,
		  const struct lttng_ust_schema_field *fields, uint32_t count, unsigned int depth)
{
	write_members((struct scope){known, out, depth, false}, fields, count);
}
