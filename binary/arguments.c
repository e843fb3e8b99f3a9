#include "binary/arguments.h"

#include <stdio.h>
#include <stdlib.h>

#include "binary/name.h"
#include "common/base/array.h"
#include "common/schema/bookkeeping.h"

static const struct {
	const char *name;
	struct probe_type type;
} types[] = {
	{"int", {PROBE_SIGNED, 4}},   {"long", {PROBE_SIGNED, 8}},  {"s8", {PROBE_SIGNED, 1}},
	{"s16", {PROBE_SIGNED, 2}},   {"s32", {PROBE_SIGNED, 4}},   {"s64", {PROBE_SIGNED, 8}},
	{"u8", {PROBE_UNSIGNED, 1}},  {"u16", {PROBE_UNSIGNED, 2}}, {"u32", {PROBE_UNSIGNED, 4}},
	{"u64", {PROBE_UNSIGNED, 8}}, {"ptr", {PROBE_POINTER, 8}},  {"double", {PROBE_REAL, 8}},
	{"float", {PROBE_REAL, 4}},   {"str", {PROBE_STRING, 8}},
};

int arguments_parse_type(struct parser *parser, struct probe_type *type)
{
	for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
		if (take_word(parser, types[i].name)) {
			*type = types[i].type;
			return 0;
		}
	}
	return reject(parser, "expected a type: int, long, s8, s16, s32, s64, u8, u16, u32, u64, "
			      "ptr, float, double or str");
}

/* 0 unless an identifier is next. */
static size_t identifier_length(struct parser *parser)
{
	skip_blanks(parser);
	return strspn(parser->at, PROBE_DIGITS) ? 0 : strspn(parser->at, PROBE_WORD);
}

static bool take_identifier(struct parser *parser)
{
	const size_t length = identifier_length(parser);

	parser->at += length;
	return length;
}

static bool take_number(struct parser *parser)
{
	size_t length;

	skip_blanks(parser);
	length = strspn(parser->at, PROBE_DIGITS);
	parser->at += length;
	return length && length < 10;
}

/* Copies what was parsed since `start`. */
static int keep(const struct parser *parser, const char *start, char **text)
{
	*text = strndup(start, parser->at - start);
	if (!*text)
		return probe_out_of_memory(parser->problem);
	probe_erase(*text, " ");
	probe_erase(*text, "\t");
	return 0;
}

static int parse_name(struct parser *parser, struct probe_field *field)
{
	const size_t length = identifier_length(parser);

	if (length > PROBE_MAX_FIELD_NAME || strspn(parser->at, PROBE_DIGITS))
		return reject(parser, "expected an identifier of at most 63 characters");
	memcpy(field->name, parser->at, length);
	return 0;
}

static int check_name(const struct parser *parser, const struct probe_field *field)
{
	if (!strcmp(field->name, PROBE_FRAME_FIELD))
		return reject(parser, "this name is the tracer's own");
	if (&parser->spec->fields[probe_spec_field(parser->spec, field->name)] != field)
		return reject(parser, "two arguments have this name");
	return 0;
}

/* TYPE [NAME], or str NAME[LENGTH] */
static int parse_typed(struct parser *parser, struct probe_field *field, struct probe_wish *wish)
{
	const char *start;

	if (arguments_parse_type(parser, &field->type) || parse_name(parser, field))
		return -EINVAL;
	if (!field->name[0])
		snprintf(field->name, sizeof(field->name), "arg%u", parser->spec->field_count);
	if (check_name(parser, field))
		return -EINVAL;
	take_identifier(parser);
	if (field->type.class != PROBE_STRING || !take(parser, "["))
		return 0;
	start = parser->at;
	if (!take_identifier(parser) && !take_number(parser))
		return reject(parser, "expected a length: a number, or another argument's name");
	return keep(parser, start, &wish->length)
		       ?: take(parser, "]") ? 0
					    : reject(parser, "expected ']'");
}

static bool take_index(struct parser *parser)
{
	const char *start = parser->at;

	if (take(parser, "[") && take_number(parser) && take(parser, "]"))
		return true;
	parser->at = start;
	return false;
}

static int parse_path(struct parser *parser, char **path)
{
	const char *start = parser->at;

	while (take(parser, "*"))
		continue;
	do {
		if (!take_identifier(parser))
			return reject(parser, "expected the name of an argument or a member");
		while (take_index(parser))
			continue;
	} while (take(parser, "->") || take(parser, "."));
	return keep(parser, start, path);
}

/* order->items[0].name gives order_items_0_name. A long path keeps its end. */
static void name_after_path(struct probe_field *field, const char *path)
{
	size_t length = 0;

	while (*(path += strcspn(path, PROBE_WORD))) {
		const int word = (int)strspn(path, PROBE_WORD);

		if (length + 1 + word > PROBE_MAX_FIELD_NAME)
			length = 0;
		snprintf(field->name + length, sizeof(field->name) - length, "%s%.*s",
			 length || strspn(path, PROBE_DIGITS) ? "_" : "", word, path);
		length = strlen(field->name);
		path += word;
	}
}

/* Here a word such as `ptr` is an argument's name, unless another follows it. */
static void take_cast(struct parser *parser, struct probe_type *type)
{
	const char *start = parser->at;

	if (!arguments_parse_type(parser, type) && identifier_length(parser))
		return;
	parser->at = start;
	*type = (struct probe_type){0};
}

/* ..., or [TYPE] [NAME=]PATH, and then [PATH] for a length */
static int parse_named(struct parser *parser, struct probe_field *field, struct probe_wish *wish)
{
	const char *start = parser->at;
	int error;

	if (take(parser, PROBE_ALL_ARGUMENTS))
		return keep(parser, start, &wish->path);
	take_cast(parser, &field->type);
	start = parser->at;
	if (take_identifier(parser) && take(parser, "=")) {
		struct parser name = {parser->spec, start, parser->problem};

		if (parse_name(&name, field))
			return -EINVAL;
	} else {
		parser->at = start;
	}
	error = parse_path(parser, &wish->path);
	if (!error && take(parser, "["))
		error = parse_path(parser, &wish->length)
				?: take(parser, "]") ? 0
						     : reject(parser, "expected ']'");
	if (!error && !field->name[0])
		name_after_path(field, wish->path);
	return error ?: check_name(parser, field);
}

void arguments_clear(struct probe_spec *spec)
{
	while (spec->field_count) {
		struct probe_wish *wish = &spec->wishes[--spec->field_count];

		free(wish->path);
		free(wish->length);
		*wish = (struct probe_wish){0};
		spec->fields[spec->field_count] = (struct probe_field){0};
	}
}

static int parse_list(struct parser *parser, enum probe_list list)
{
	struct probe_spec *spec = parser->spec;

	arguments_clear(spec);
	spec->list = list;
	if (!take(parser, "(") || take(parser, ")"))
		return 0;
	do {
		const unsigned idx = spec->field_count;
		int error;

		if (idx == PROBE_MAX_FIELDS)
			return reject(parser, "a probe has at most 16 arguments");
		spec->field_count++;
		error = (list == PROBE_LIST_TYPED ? parse_typed : parse_named)(
			parser, &spec->fields[idx], &spec->wishes[idx]);
		if (error)
			return error;
	} while (take(parser, ","));
	return take(parser, ")") ? 0 : reject(parser, "expected ',' or ')'");
}

static int check_lengths(const struct parser *parser)
{
	const struct probe_spec *spec = parser->spec;

	for (unsigned i = 0; i < spec->field_count; i++) {
		const char *length = spec->wishes[i].length;
		const int idx = length ? probe_spec_field(spec, length) : -1;

		if (length && !strspn(length, PROBE_DIGITS) &&
		    (idx < 0 || spec->fields[idx].type.class > PROBE_UNSIGNED))
			return reject(parser, "a length must name an integer in the list");
	}
	return 0;
}

/* A list that is neither kind gets the error of the kind that it resembles. */
static int parse_either_list(struct parser *parser)
{
	struct probe_problem other;
	struct parser named = {parser->spec, parser->at, &other};
	const char *start = parser->at;
	const int error = parse_list(parser, PROBE_LIST_TYPED);

	if (!error)
		return check_lengths(parser);
	if (parser->spec->kind == PROBE_SDT)
		return error;
	if (!parse_list(&named, PROBE_LIST_PATHS)) {
		parser->at = named.at;
		return 0;
	}
	if (start + strcspn(start, "-.=") < named.at)
		*parser->problem = other;
	return error;
}

static bool is_among(const char *word, size_t length, const char *list)
{
	for (const char *found = list; (found = memmem(found, strlen(found), word, length));
	     found++) {
		if (found[-1] == ' ' && found[length] == ' ')
			return true;
	}
	return false;
}

/* True for C++ types such as `const char *` and `unsigned long`, with no names after them. */
static bool is_only_types(const char *list)
{
	const char *end = probe_skip_brackets(list);
	bool has_type = false;

	for (const char *at = list + 1; at < end;) {
		const size_t length = strspn(at, PROBE_WORD);

		if (length && is_among(at, length, " unsigned signed char short int long double "))
			has_type = true;
		else if (length && !is_among(at, length, " const volatile struct ")) {
			if (has_type || strspn(at, PROBE_DIGITS) ||
			    is_among(at, length, " s8 s16 s32 s64 u8 u16 u32 u64 ptr str "))
				return false;
			has_type = true;
		} else if (strchr(".=-[", *at) || (*at == '*' && !has_type)) {
			return false;
		}
		has_type &= !strchr(",:", *at);
		at = strchr("<(", *at) ? probe_skip_brackets(at) : at + (length ?: 1);
	}
	return end[-1] == ')';
}

/* Past the parentheses, and what a method may have after them. */
static const char *signature_end(const struct parser *parser)
{
	struct parser rest = *parser;

	rest.at = probe_skip_brackets(rest.at);
	while (take_word(&rest, "const") || take_word(&rest, "volatile") || take(&rest, "&"))
		continue;
	return rest.at;
}

int arguments_parse(struct parser *parser)
{
	struct probe_spec *spec = parser->spec;
	const char *start, *end;
	int error;

	skip_blanks(parser);
	start = parser->at;
	if (*start != '(')
		return 0;
	if (spec->kind == PROBE_SDT || !is_only_types(start))
		return parse_either_list(parser);
	end = signature_end(parser);
	spec->signature = strndup(start, end - start);
	if (!spec->signature)
		return probe_out_of_memory(parser->problem);
	error = parse_either_list(parser);
	skip_blanks(parser);
	if (!error && parser->at == end && *end != '(' && !strstr(spec->signature, "long long") &&
	    !strstr(spec->signature, "long double"))
		return 0;
	spec->is_signature_sure = true;
	parser->at = end;
	arguments_clear(spec);
	spec->list = PROBE_LIST_NONE;
	return *end == '(' ? parse_either_list(parser) : 0;
}
