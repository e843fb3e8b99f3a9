/* Parses probe specifications. */
#include "binary/spec.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/schema/bookkeeping.h"

#define BLANKS " \t"
#define DIGITS "0123456789"
#define WORD "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS

static const struct {
	const char *name;
	struct probe_type type;
} types[] = {
	{"int", {PROBE_SIGNED, 4}},   {"long", {PROBE_SIGNED, 8}},  {"s8", {PROBE_SIGNED, 1}},
	{"s16", {PROBE_SIGNED, 2}},   {"s32", {PROBE_SIGNED, 4}},   {"s64", {PROBE_SIGNED, 8}},
	{"u8", {PROBE_UNSIGNED, 1}},  {"u16", {PROBE_UNSIGNED, 2}}, {"u32", {PROBE_UNSIGNED, 4}},
	{"u64", {PROBE_UNSIGNED, 8}}, {"ptr", {PROBE_POINTER, 8}},  {"double", {PROBE_REAL, 8}},
	{"str", {PROBE_STRING, 8}},
};

struct parser {
	struct probe_spec *spec;
	const char *at;
	struct probe_problem *problem;
};

static int reject(const struct parser *parser, const char *why)
{
	return probe_fail(parser->problem, -EINVAL, "probe '%.200s', column %td: %s",
			  parser->spec->text, parser->at - parser->spec->text + 1, why);
}

static bool starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

static void skip_blanks(struct parser *parser)
{
	parser->at += strspn(parser->at, BLANKS);
}

static bool take(struct parser *parser, const char *token)
{
	skip_blanks(parser);
	if (!starts_with(parser->at, token))
		return false;
	parser->at += strlen(token);
	return true;
}

static bool take_word(struct parser *parser, const char *word)
{
	skip_blanks(parser);
	return strspn(parser->at, WORD) == strlen(word) && take(parser, word);
}

/* The length of a piece of a C++ name whose punctuation is not ours, or 0. */
static size_t cxx_token(const char *at)
{
	static const char *const tokens[] = {"::", "operator()", "operator->", "operator,",
					     "(anonymous namespace)"};

	for (size_t i = 0; i < ARRAY_SIZE(tokens); i++) {
		if (starts_with(at, tokens[i]))
			return strlen(tokens[i]);
	}
	return starts_with(at, "operator<") ? 8 + strspn(at + 8, "<") : 0;
}

/* A path may hold any punctuation before its last slash. */
static const char *skip_folders(const char *at)
{
	const char *slash = memrchr(at, '/', strcspn(at, ":"));

	return slash && strchr(slash, ':') ? slash : at;
}

static const char *part_end(const char *at)
{
	unsigned depth = 0;

	while (*at) {
		size_t token = cxx_token(at);

		if (!token && !depth && (strchr(":(@", *at) || starts_with(at, "->")))
			break;
		if (*at == '<')
			depth++;
		else if (*at == '>' && depth)
			depth--;
		at += token ? token : 1;
	}
	return at;
}

static int parse_part(struct parser *parser, char **part, bool first)
{
	const char *end;
	size_t length;

	skip_blanks(parser);
	end = part_end(first ? skip_folders(parser->at) : parser->at);
	length = end - parser->at;
	while (length && strchr(BLANKS, parser->at[length - 1]))
		length--;
	if (!length)
		return reject(parser, "expected a name");
	*part = strndup(parser->at, length);
	parser->at = end;
	return *part ? 0 : probe_out_of_memory(parser->problem);
}

/* Each further part shifts the earlier ones towards `binary`. */
static int parse_names(struct parser *parser)
{
	struct probe_spec *spec = parser->spec;
	bool sdt = spec->kind == PROBE_SDT;
	int error = parse_part(parser, &spec->name, true);

	while (!error && *parser->at == ':') {
		if (spec->binary)
			return reject(parser, sdt ? "expected [BINARY:]PROVIDER:NAME"
						  : "expected [BINARY:]FUNCTION");
		parser->at++;
		spec->binary = sdt ? spec->provider : spec->name;
		spec->provider = sdt ? spec->name : NULL;
		spec->name = NULL;
		error = parse_part(parser, &spec->name, false);
	}
	if (!error && sdt && !spec->provider)
		return reject(parser, "expected [BINARY:]PROVIDER:NAME");
	return error;
}

static int parse_type(struct parser *parser, struct probe_type *type)
{
	for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
		if (take_word(parser, types[i].name)) {
			*type = types[i].type;
			return 0;
		}
	}
	return reject(parser, "expected a type: int, long, s8, s16, s32, s64, u8, u16, u32, u64, "
			      "ptr, double or str");
}

static int parse_field(struct parser *parser)
{
	struct probe_spec *spec = parser->spec;
	struct probe_field *field = &spec->fields[spec->field_count];
	size_t length;

	if (spec->field_count == PROBE_MAX_FIELDS)
		return reject(parser, "a probe has at most 16 arguments");
	if (parse_type(parser, &field->type))
		return -EINVAL;
	skip_blanks(parser);
	length = strspn(parser->at, WORD);
	if (length > PROBE_MAX_FIELD_NAME || strspn(parser->at, DIGITS))
		return reject(parser, "expected an identifier of at most 63 characters");
	if (length)
		memcpy(field->name, parser->at, length);
	else
		snprintf(field->name, sizeof(field->name), "arg%u", spec->field_count + 1);
	if (strcmp(field->name, PROBE_FRAME_FIELD) == 0)
		return reject(parser, "this name is the tracer's own");
	for (unsigned i = 0; i < spec->field_count; i++) {
		if (strcmp(spec->fields[i].name, field->name) == 0)
			return reject(parser, "two arguments have this name");
	}
	parser->at += length;
	spec->field_count++;
	return 0;
}

static int parse_fields(struct parser *parser)
{
	parser->spec->has_fields = take(parser, "(");
	if (!parser->spec->has_fields || take(parser, ")"))
		return 0;
	do {
		if (parse_field(parser))
			return -EINVAL;
	} while (take(parser, ","));
	return take(parser, ")") ? 0 : reject(parser, "expected ',' or ')'");
}

static int parse_function_suffixes(struct parser *parser)
{
	struct probe_spec *spec = parser->spec;

	spec->has_result = take(parser, "->");
	if (spec->has_result && parse_type(parser, &spec->result.type))
		return -EINVAL;
	if (!take(parser, "@"))
		spec->when = PROBE_AT_ENTRY | (spec->has_result ? PROBE_AT_RETURN : 0);
	else if (take_word(parser, "entry"))
		spec->when = PROBE_AT_ENTRY;
	else if (take_word(parser, "return"))
		spec->when = PROBE_AT_RETURN;
	else if (take_word(parser, "both"))
		spec->when = PROBE_AT_ENTRY | PROBE_AT_RETURN;
	else
		return reject(parser, "expected entry, return or both");
	return 0;
}

static int parse(struct parser *parser)
{
	int error;

	for (; *parser->at; parser->at++) {
		if (*parser->at == ';' || ((unsigned char)*parser->at < ' ' && *parser->at != '\t'))
			return reject(parser, "';' and control characters are not allowed");
	}
	if (parser->at - parser->spec->text > PROBE_MAX_SPEC_LENGTH)
		return reject(parser, "a specification has at most 8191 characters");
	parser->at = parser->spec->text;
	error = parse_names(parser);
	if (!error)
		error = parse_fields(parser);
	if (!error && parser->spec->kind == PROBE_FUNCTION)
		error = parse_function_suffixes(parser);
	if (error)
		return error;
	skip_blanks(parser);
	return *parser->at ? reject(parser, "expected the end of the specification") : 0;
}

int probe_spec_parse(struct probe_spec *spec, enum probe_kind kind, const char *text,
		     struct probe_problem *problem)
{
	struct parser parser = {.spec = spec, .problem = problem};
	int error;

	*spec = (struct probe_spec){.kind = kind,
				    .text = strdup(text),
				    .when = PROBE_AT_ENTRY,
				    .result = PROBE_DEFAULT_RESULT};
	if (!spec->text)
		return probe_out_of_memory(problem);
	parser.at = spec->text;
	error = parse(&parser);
	if (error)
		probe_spec_fini(spec);
	return error;
}

void probe_spec_fini(struct probe_spec *spec)
{
	free(spec->text);
	free(spec->binary);
	free(spec->provider);
	free(spec->name);
	*spec = (struct probe_spec){0};
}

static int parse_item(struct probe_item *item, const char *text, struct probe_problem *problem)
{
	struct probe_spec *readings = item->readings;
	struct probe_problem unused;
	int error;

	if (starts_with(text, "probe=") || starts_with(text, "sdt=")) {
		error = probe_spec_parse(readings, *text == 's' ? PROBE_SDT : PROBE_FUNCTION,
					 strchr(text, '=') + 1, problem);
		item->count = !error;
		return error;
	}
	error = probe_spec_parse(readings, PROBE_FUNCTION, text, problem);
	item->count = !error;
	item->count += !probe_spec_parse(&readings[item->count], PROBE_SDT, text, &unused);
	return item->count ? 0 : error;
}

int probe_item_next(struct probe_item *item, const char **list, struct probe_problem *problem)
{
	const char *start = *list + strspn(*list, ";\n" BLANKS);
	size_t length = strcspn(start, ";\n");
	char *text;
	int error;

	item->count = 0;
	*list = start + length;
	if (!length)
		return 0;
	text = strndup(start, length);
	if (!text)
		return probe_out_of_memory(problem);
	error = parse_item(item, text, problem);
	free(text);
	return error ? error : 1;
}

void probe_item_fini(struct probe_item *item)
{
	while (item->count)
		probe_spec_fini(&item->readings[--item->count]);
}
