#include "cli/trace/tsdl.h"

#include <string.h>
#include <uuid/uuid.h>

#include <lttng/ust-ctl-metadata.h>

#include "cli/base/allocate.h"
#include "cli/base/text.h"
#include "common/ctf/format.h"
#include "common/ctf/names.h"
#include "common/schema/dynamic.h"
#include "common/schema/schema.h"

/* Each field may bring a length or a tag along, and a tag a dozen choices. */
#define MAX_MEMBERS (2 * LTTNG_UST_MAX_FIELDS)

/* A failure sticks: the cursor then rests on an empty text. */
struct parser {
	struct tsdl *tsdl;
	const char *at;
	bool failed;
	int depth;
};

static void require(struct parser *parser, bool condition)
{
	if (!condition) {
		parser->failed = true;
		parser->at = "";
	}
}

static void skip_blanks(struct parser *parser)
{
	while (*parser->at == ' ' || *parser->at == '\t' || *parser->at == '\n')
		parser->at++;
}

static bool take(struct parser *parser, const char *text)
{
	skip_blanks(parser);
	if (strncmp(parser->at, text, strlen(text)) != 0)
		return false;
	parser->at += strlen(text);
	return true;
}

static void expect(struct parser *parser, const char *text)
{
	require(parser, take(parser, text));
}

static void *allocate(struct parser *parser, size_t count, size_t size)
{
	return must(arena_alloc(&parser->tsdl->arena, count, size));
}

/* Moves an array into the arena. */
static void *keep(struct parser *parser, struct text *items)
{
	void *copy = memcpy(allocate(parser, items->length, 1), text_string(items), items->length);

	text_fini(items);
	return copy;
}

static const char *read_word(struct parser *parser)
{
	size_t length = 0;
	char *word;

	skip_blanks(parser);
	while (ctf_is_word_character(parser->at[length]))
		length++;
	word = memcpy(allocate(parser, length + 1, 1), parser->at, length);
	parser->at += length;
	require(parser, length);
	return word;
}

static uint64_t read_number(struct parser *parser, uint64_t most)
{
	const char *start;
	uint64_t number = 0;

	skip_blanks(parser);
	for (start = parser->at; *parser->at >= '0' && *parser->at <= '9';) {
		const int digit = *parser->at++ - '0';

		require(parser, !__builtin_mul_overflow(number, 10, &number) &&
					!__builtin_add_overflow(number, digit, &number));
	}
	/* A leading zero would make it octal. */
	require(parser, !parser->failed && parser->at > start && number <= most &&
				(*start != '0' || parser->at == start + 1));
	return parser->failed ? 0 : number;
}

/* Gives the bits of a negative number too. */
static uint64_t read_integer(struct parser *parser, bool is_signed)
{
	if (is_signed && take(parser, "-"))
		return -read_number(parser, (uint64_t)INT64_MAX + 1);
	return read_number(parser, is_signed ? INT64_MAX : UINT64_MAX);
}

static char read_escape(struct parser *parser)
{
	const char *at = parser->at;

	if (*at == '"' || *at == '\\')
		return *parser->at++;
	require(parser, (at[0] == '0' || at[0] == '1') && at[1] >= '0' && at[1] <= '7' &&
				at[2] >= '0' && at[2] <= '7');
	if (parser->failed)
		return 0;
	parser->at += 3;
	return (char)((at[0] - '0') << 6 | (at[1] - '0') << 3 | (at[2] - '0'));
}

static const char *read_string(struct parser *parser)
{
	size_t length = 0;
	char *text;

	expect(parser, "\"");
	while (parser->at[length] && parser->at[length] != '"')
		length += parser->at[length] == '\\' && parser->at[length + 1] ? 2 : 1;
	text = allocate(parser, length + 1, 1);
	for (char *to = text; *parser->at && *parser->at != '"'; to++) {
		*to = *parser->at++;
		if (*to == '\\')
			*to = read_escape(parser);
	}
	expect(parser, "\"");
	return text;
}

/* NULL if the attribute is absent. `start` is its name and the equals sign. */
static const char *read_string_attribute(struct parser *parser, const char *start)
{
	const char *text;

	if (!take(parser, start))
		return NULL;
	text = read_string(parser);
	expect(parser, ";");
	return text;
}

static uint64_t read_number_attribute(struct parser *parser, const char *start, uint64_t most)
{
	uint64_t number;

	expect(parser, start);
	number = read_number(parser, most);
	expect(parser, ";");
	return number;
}

static void read_integer_type(struct parser *parser, struct lttng_ust_schema_field *field)
{
	const uint64_t bits = read_number_attribute(parser, "integer { size =", 64);

	require(parser, bits == 8 || bits == 16 || bits == 32 || bits == 64);
	field->size = bits / 8;
	expect(parser, "align = 8;");
	field->flags |= take(parser, "signed = true;") ? LTTNG_UST_FLAG_SIGNED : 0;
	field->flags |= take(parser, "base = 16;") ? LTTNG_UST_FLAG_HEX : 0;
	field->flags |= take(parser, "byte_order = be;") ? LTTNG_UST_FLAG_NETWORK : 0;
	field->flags |= bits == 8 && take(parser, "encoding = UTF8;") ? LTTNG_UST_FLAG_TEXT : 0;
	expect(parser, "}");
}

static void read_enum(struct parser *parser, struct lttng_ust_schema_field *field)
{
	struct lttng_ust_schema_enum *enumeration = allocate(parser, 1, sizeof(*enumeration));
	struct text labels = {0};
	size_t count = 0;
	bool is_signed;

	read_integer_type(parser, field);
	is_signed = field->flags & LTTNG_UST_FLAG_SIGNED;
	expect(parser, "{");
	do {
		struct lttng_ust_schema_label label = {.text = read_string(parser)};

		expect(parser, "=");
		label.first = read_integer(parser, is_signed);
		label.last = take(parser, "...") ? read_integer(parser, is_signed) : label.first;
		expect(parser, ",");
		require(parser, ++count <= LTTNG_UST_MAX_ENUM_ENTRIES);
		text_add_bytes(&labels, &label, sizeof(label));
	} while (!parser->failed && !take(parser, "}"));
	enumeration->labels = keep(parser, &labels);
	enumeration->label_count = count;
	field->kind = LTTNG_UST_KIND_ENUM;
	field->enumeration = enumeration;
}

static void read_members(struct parser *parser, struct lttng_ust_schema_struct *structure);

static const struct lttng_ust_schema_struct *read_struct(struct parser *parser)
{
	struct lttng_ust_schema_struct *structure;
	const char *name;

	if (take(parser, "{")) {
		structure = allocate(parser, 1, sizeof(*structure));
		read_members(parser, structure);
		return structure;
	}
	name = read_word(parser);
	structure = map_find(&parser->tsdl->structs, name, strlen(name));
	require(parser, structure);
	return structure;
}

static void read_type(struct parser *parser, struct lttng_ust_schema_field *field)
{
	if (take(parser, "string ")) {
		field->kind = LTTNG_UST_KIND_STRING;
	} else if (take(parser, "enum :")) {
		read_enum(parser, field);
	} else if (take(parser, "struct ")) {
		field->kind = LTTNG_UST_KIND_STRUCT;
		field->structure = read_struct(parser);
	} else if (take(parser, "floating_point {")) {
		field->kind = LTTNG_UST_KIND_FLOAT;
		field->size = take(parser, "exp_dig = 8; mant_dig = 24;") ? 4 : 8;
		if (field->size == 8)
			expect(parser, "exp_dig = 11; mant_dig = 53;");
		expect(parser, "align = 8; }");
	} else {
		read_integer_type(parser, field);
	}
}

static const char *read_name(struct parser *parser)
{
	const char *word = read_word(parser);

	return word + (*word == '_');
}

/* Hides the field that a length or a tag refers to, which must be the one before. */
static void read_reference(struct parser *parser, struct lttng_ust_schema_field *before,
			   enum lttng_ust_kind kind, unsigned int flags)
{
	const char *name = read_name(parser);

	require(parser, before && before->kind == kind && before->flags == flags &&
				!strcmp(before->name, name));
	if (!parser->failed)
		before->flags |= LTTNG_UST_FLAG_HIDDEN;
}

static void read_variant(struct parser *parser, struct lttng_ust_schema_field *tag)
{
	read_reference(parser, tag, LTTNG_UST_KIND_ENUM, dynamic_tag_field.flags);
	require(parser,
		!parser->failed && tag->size == dynamic_tag_field.size &&
			schema_enum_equal(
				&(struct lttng_ust_schema_enum){dynamic_tag_field.enumeration->name,
								tag->enumeration->labels,
								tag->enumeration->label_count},
				dynamic_tag_field.enumeration));
	expect(parser, "> {");
	for (size_t i = 0; i < DYNAMIC_TAG_COUNT && !parser->failed; i++) {
		const struct lttng_ust_schema_field *wanted = &dynamic_choices[i];
		struct lttng_ust_schema_field choice = {0};

		read_type(parser, &choice);
		require(parser, !parser->failed && choice.kind == wanted->kind &&
					choice.size == wanted->size &&
					choice.flags == wanted->flags &&
					(!choice.structure || !choice.structure->field_count) &&
					!strcmp(read_name(parser), wanted->name));
		expect(parser, ";");
	}
	expect(parser, "}");
}

static void read_repetition(struct parser *parser, struct lttng_ust_schema_field *field,
			    struct lttng_ust_schema_field *before)
{
	const bool of_structs = field->kind == LTTNG_UST_KIND_STRUCT;

	require(parser, of_structs || field->kind == LTTNG_UST_KIND_INTEGER);
	if (*parser->at >= '0' && *parser->at <= '9') {
		field->kind = of_structs ? LTTNG_UST_KIND_STRUCT_ARRAY : LTTNG_UST_KIND_ARRAY;
		field->count = read_number(parser, UINT32_MAX);
	} else {
		field->kind = of_structs ? LTTNG_UST_KIND_STRUCT_SEQUENCE : LTTNG_UST_KIND_SEQUENCE;
		read_reference(parser, before, LTTNG_UST_KIND_INTEGER, 0);
		field->length_size = parser->failed ? 0 : before->size;
	}
	expect(parser, "]");
}

/* Up to and with the closing brace. */
static void read_members(struct parser *parser, struct lttng_ust_schema_struct *structure)
{
	struct lttng_ust_schema_field *before = NULL;
	struct text fields = {0};
	size_t count = 0;

	require(parser, ++parser->depth <= LTTNG_UST_MAX_NESTING + 1);
	while (!parser->failed && !take(parser, "}")) {
		struct lttng_ust_schema_field field = {0};

		if (take(parser, "variant <")) {
			field.kind = LTTNG_UST_KIND_DYNAMIC;
			read_variant(parser, before);
		} else {
			read_type(parser, &field);
		}
		field.name = read_name(parser);
		if (take(parser, "["))
			read_repetition(parser, &field, before);
		expect(parser, ";");
		require(parser, ++count <= MAX_MEMBERS);
		text_add_bytes(&fields, &field, sizeof(field));
		before = (struct lttng_ust_schema_field *)(fields.bytes + fields.length) - 1;
	}
	parser->depth--;
	structure->fields = keep(parser, &fields);
	structure->field_count = count;
}

static void read_environment(struct parser *parser)
{
	expect(parser, "env {");
	while (!parser->failed && !take(parser, "};")) {
		const char *key = read_word(parser), *text = NULL;

		expect(parser, "= ");
		if (*parser->at == '"')
			text = read_string(parser);
		else
			read_integer(parser, true);
		expect(parser, ";");
		if (!strcmp(key, "hostname"))
			parser->tsdl->hostname = text;
		if (!strcmp(key, "command"))
			parser->tsdl->command = text;
	}
}

/* Returns its name. */
static const char *read_clock(struct parser *parser)
{
	struct tsdl *tsdl = parser->tsdl;
	const char *name;

	expect(parser, "clock {");
	name = read_string_attribute(parser, "name =");
	read_string_attribute(parser, "uuid =");
	read_string_attribute(parser, "description =");
	tsdl->frequency = read_number_attribute(parser, "freq =", INT64_MAX);
	expect(parser, "offset_s =");
	tsdl->offset_s = (int64_t)read_integer(parser, true);
	expect(parser, ";");
	tsdl->offset_ticks = read_number_attribute(parser, "offset =", tsdl->frequency - 1);
	expect(parser, "absolute = true;\n};");
	require(parser, name && tsdl->frequency);
	return name;
}

/* The headers must be declared exactly as this build of the recorder would declare them. */
static void check_headers(struct parser *parser, const char *start, const char *clock_name)
{
	struct lttng_ust_ctl_metadata_info info = {
		.struct_size = sizeof(info), .clock_name = clock_name, .clock_frequency = 1};
	struct lttng_ust_ctl_metadata *model = NULL;
	const char *text, *stream;
	char *headers;
	size_t size;

	memcpy(info.uuid, parser->tsdl->uuid, sizeof(info.uuid));
	require(parser, !parser->failed && !lttng_ust_ctl_metadata_create(&info, &model));
	if (parser->failed)
		return;
	text = lttng_ust_ctl_metadata_text(model, &size);
	require(parser, !strncmp(start, text, strstr(text, "\nenv {") - text));
	stream = strstr(text, "\nstream {") + 1;
	headers = must(strndup(stream, strstr(stream, "\n};") - stream));
	expect(parser, headers);
	free(headers);
	lttng_ust_ctl_metadata_destroy(model);
}

const char *tsdl_read_start(struct tsdl *tsdl, const char *text)
{
	struct parser parser = {.tsdl = tsdl, .at = strstr(text, "\tuuid = ") ?: ""};
	const char *uuid;

	*tsdl = (struct tsdl){.structs.record_size = sizeof(struct lttng_ust_schema_struct)};
	uuid = read_string_attribute(&parser, "uuid =");
	require(&parser, uuid && !uuid_parse(uuid, tsdl->uuid));
	parser.at = strstr(parser.at, "\n};\n") ?: "";
	expect(&parser, "};");
	read_environment(&parser);
	check_headers(&parser, text, read_clock(&parser));
	if (take(&parser, "event.context := struct {")) {
		read_members(&parser, &tsdl->contexts);
		expect(&parser, ";");
	}
	expect(&parser, "};\n\n");
	return parser.failed ? NULL : parser.at;
}

static void read_event(struct parser *parser, uint32_t *id, struct lttng_ust_schema_event *event)
{
	struct lttng_ust_schema_struct members;

	expect(parser, "event {");
	event->name = read_string_attribute(parser, "name =");
	require(parser, event->name);
	*id = read_number_attribute(parser, "id =", CTF_ID_LIMIT - 1);
	expect(parser, "stream_id = 0;");
	if (take(parser, "loglevel =")) {
		event->loglevel = (int32_t)read_integer(parser, true);
		expect(parser, ";");
	}
	event->model_uri = read_string_attribute(parser, "model.emf.uri =");
	expect(parser, "fields := struct {");
	read_members(parser, &members);
	event->fields = members.fields;
	event->field_count = members.field_count;
	expect(parser, ";\n};\n\n");
}

const char *tsdl_read_block(struct tsdl *tsdl, const char *text, uint32_t *id,
			    struct lttng_ust_schema_event *event)
{
	struct parser parser = {.tsdl = tsdl, .at = text};

	*event = (struct lttng_ust_schema_event){.loglevel = LTTNG_UST_DEFAULT_LOGLEVEL};
	if (take(&parser, "struct ")) {
		struct lttng_ust_schema_struct structure = {.name = read_word(&parser)};
		const size_t length = strlen(structure.name);

		expect(&parser, "{");
		read_members(&parser, &structure);
		expect(&parser, ";\n\n");
		require(&parser, !map_find(&tsdl->structs, structure.name, length));
		if (!parser.failed)
			memcpy(map_add(&tsdl->structs, structure.name, length), &structure,
			       sizeof(structure));
	} else {
		read_event(&parser, id, event);
	}
	return parser.failed ? NULL : parser.at;
}

void tsdl_fini(struct tsdl *tsdl)
{
	map_fini(&tsdl->structs);
	arena_fini(&tsdl->arena);
}
