#include "tests/unit/filter/sample.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char *const texts[] = {"", "a", "ab", "ab", "b", "ba", "aba", "a*", "\\", "\xe9"};
static const double reals[] = {0, -0.0, 0.5, 1, -1, 2.5, 1e30, -INFINITY, NAN};

unsigned int random_below(unsigned int bound)
{
	static uint64_t state = 1;

	state = state * 6364136223846793005 + 1442695040888963407;
	return (unsigned int)(state >> 33) % bound;
}

/* Small, or at the edge of some width. */
int64_t random_integer(void)
{
	static const int edges[] = {6, 7, 8, 15, 16, 31, 32, 63};
	const uint64_t near = (uint64_t)random_below(5) - 2;
	const uint64_t edge = UINT64_C(1) << PICK(edges);

	return (int64_t)(random_below(3) ? near : random_below(2) ? edge + near : near - edge);
}

static struct named_value *add_value(struct sample *sample, const char *path,
				     enum lttng_ust_ctl_filter_type type)
{
	struct named_value *named = &sample->values[sample->value_count++];

	*named = (struct named_value){.value = {.type = type, .string = named->text}};
	snprintf(named->path, sizeof(named->path), "%s", path);
	return named;
}

static void put(struct sample *sample, const void *bytes, size_t size)
{
	memcpy(sample->bytes + sample->size, bytes, size);
	sample->size += size;
}

static void put_integer(struct sample *sample, uint64_t bits, unsigned int size, bool network)
{
	for (unsigned int i = 0; i < size; i++)
		sample->bytes[sample->size++] = bits >> 8 * (network ? size - 1 - i : i);
}

static void draw_integer(struct sample *sample, const struct lttng_ust_schema_field *field,
			 const char *path)
{
	const bool is_signed = field->flags & LTTNG_UST_FLAG_SIGNED;
	int64_t integer = random_integer();

	put_integer(sample, (uint64_t)integer, field->size, field->flags & LTTNG_UST_FLAG_NETWORK);
	if (field->size < 8) {
		const int64_t range = INT64_C(1) << 8 * field->size;

		integer &= range - 1;
		integer -= is_signed && integer >= range / 2 ? range : 0;
	}
	add_value(sample, path, LTTNG_UST_CTL_FILTER_INTEGER)->value.integer = integer;
}

static void draw_float(struct sample *sample, unsigned int size, const char *path)
{
	const float narrow = (float)PICK(reals);
	const double wide = narrow;

	put(sample, size == sizeof(narrow) ? (const void *)&narrow : &wide, size);
	add_value(sample, path, LTTNG_UST_CTL_FILTER_DOUBLE)->value.real = wide;
}

static struct named_value *add_text(struct sample *sample, const char *path, const char *text)
{
	struct named_value *named = add_value(sample, path, LTTNG_UST_CTL_FILTER_STRING);

	named->value.length = (size_t)snprintf(named->text, sizeof(named->text), "%s", text);
	return named;
}

static void draw_field(struct sample *sample, const struct lttng_ust_schema_field *field,
		       const char *path);

static void draw_fields(struct sample *sample, const struct lttng_ust_schema_field *fields,
			uint32_t count, const char *outer)
{
	for (uint32_t i = 0; i < count; i++) {
		char path[64];

		snprintf(path, sizeof(path), "%.40s%s%s", outer, *outer ? "." : "", fields[i].name);
		draw_field(sample, &fields[i], path);
	}
}

static void draw_elements(struct sample *sample, const struct lttng_ust_schema_field *field,
			  const char *outer)
{
	const unsigned int count = field->length_size ? random_below(4) : field->count;
	struct lttng_ust_schema_field element = *field;
	char path[64];

	put_integer(sample, count, field->length_size, false);
	if (field->flags & LTTNG_UST_FLAG_TEXT) {
		char *text = add_text(sample, outer, PICK(texts))->text;

		text[count] = '\0';
		put(sample, text, count);
		return;
	}
	snprintf(path, sizeof(path), "%.40s_length", outer);
	add_value(sample, path, LTTNG_UST_CTL_FILTER_INTEGER)->value.integer = count;
	element.kind = field->structure ? LTTNG_UST_KIND_STRUCT : LTTNG_UST_KIND_INTEGER;
	for (unsigned int i = 0; i < count; i++) {
		snprintf(path, sizeof(path), "%.40s[%u]", outer, i);
		draw_field(sample, &element, path);
	}
}

static void draw_field(struct sample *sample, const struct lttng_ust_schema_field *field,
		       const char *path)
{
	const char *text;

	switch (field->kind) {
	case LTTNG_UST_KIND_INTEGER:
	case LTTNG_UST_KIND_ENUM:
		draw_integer(sample, field, path);
		break;
	case LTTNG_UST_KIND_FLOAT:
		draw_float(sample, field->size, path);
		break;
	case LTTNG_UST_KIND_STRING:
		text = add_text(sample, path, PICK(texts))->text;
		put(sample, text, strlen(text) + 1);
		break;
	case LTTNG_UST_KIND_STRUCT:
		draw_fields(sample, field->structure->fields, field->structure->field_count, path);
		break;
	default:
		draw_elements(sample, field, path);
	}
}

static void draw_contexts(struct sample *sample)
{
	static const enum dynamic_tag types[] = {DYNAMIC_NONE, DYNAMIC_S64, DYNAMIC_DOUBLE,
						 DYNAMIC_STRING};
	const char *const path = "$app.a:b";
	struct context_value *app = &fixture_app_value;

	add_value(sample, "$ctx.vpid", LTTNG_UST_CTL_FILTER_INTEGER)->value.integer = FIXTURE_VPID;
	add_text(sample, "$ctx.procname", FIXTURE_PROCNAME);
	app->type = PICK(types);
	if (app->type == DYNAMIC_S64)
		app->s = add_value(sample, path, LTTNG_UST_CTL_FILTER_INTEGER)->value.integer =
			random_integer();
	else if (app->type == DYNAMIC_DOUBLE)
		app->d = add_value(sample, path, LTTNG_UST_CTL_FILTER_DOUBLE)->value.real =
			PICK(reals);
	else if (app->type == DYNAMIC_STRING)
		app->string = add_text(sample, path, PICK(texts))->text;
}

void sample_draw(struct sample *sample)
{
	sample->size = 0;
	sample->value_count = 0;
	draw_fields(sample, fixture_schema->fields, fixture_schema->field_count, "");
	draw_contexts(sample);
}

struct lttng_ust_ctl_filter_value sample_find(const struct sample *sample, const char *path)
{
	for (size_t i = 0; i < sample->value_count; i++) {
		if (!strcmp(sample->values[i].path, path))
			return sample->values[i].value;
	}
	return (struct lttng_ust_ctl_filter_value){.type = LTTNG_UST_CTL_FILTER_ABSENT};
}
