/* Parses probe specifications. */
#include "binary/spec.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "binary/arguments.h"
#include "common/base/array.h"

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
		if (!token && starts_with(at, "->"))
			token = 2;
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

static int parse_address(struct parser *parser)
{
	struct probe_spec *spec = parser->spec;
	char *end;

	if (spec->kind != PROBE_FUNCTION || strncasecmp(spec->name, "0x", 2) != 0)
		return 0;
	errno = 0;
	spec->address = strtoull(spec->name, &end, 16);
	if (*end || errno || !spec->address)
		return reject(parser, "expected an address in the file, such as 0x1139");
	return spec->binary ? 0 : reject(parser, "an address needs its file, as in ./app:0x1139");
}

static int parse_function_suffixes(struct parser *parser)
{
	struct probe_spec *spec = parser->spec;

	spec->has_result = take(parser, "->");
	if (spec->has_result && arguments_parse_type(parser, &spec->result.type))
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
		error = parse_address(parser) ?: arguments_parse(parser);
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
	free(spec->signature);
	arguments_clear(spec);
	*spec = (struct probe_spec){0};
}

int probe_spec_field(const struct probe_spec *spec, const char *name)
{
	for (unsigned i = 0; i < spec->field_count; i++) {
		if (!strcmp(spec->fields[i].name, name))
			return (int)i;
	}
	return -1;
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
