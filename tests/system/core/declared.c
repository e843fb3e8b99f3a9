/* Events declared at run time. */
#include <lttng/ust-event.h>

#include "program.h"

static const struct lttng_ust_schema_label labels[] = {{"low", 0, 4, 0}, {"high", 5, 9, 0}};
static const struct lttng_ust_schema_enum level = {"rt_level", labels, 2};
static const struct lttng_ust_schema_field point_fields[] = {
	{.name = "x", .size = 2, .flags = LTTNG_UST_FLAG_SIGNED},
	{.name = "tag", .kind = LTTNG_UST_KIND_STRING},
};
static const struct lttng_ust_schema_struct point = {"rt_point", point_fields, 2};
static const struct lttng_ust_schema_field fields[] = {
	{.name = "small", .size = 1, .flags = LTTNG_UST_FLAG_SIGNED},
	{.name = "secret", .size = 4, .flags = LTTNG_UST_FLAG_HIDDEN},
	{.name = "ratio", .kind = LTTNG_UST_KIND_FLOAT, .size = 4},
	{.name = "nothing", .kind = LTTNG_UST_KIND_STRING},
	{.name = "level", .kind = LTTNG_UST_KIND_ENUM, .size = 4, .enumeration = &level},
	{.name = "pair", .kind = LTTNG_UST_KIND_ARRAY, .size = 4, .count = 2},
	{.name = "word",
	 .kind = LTTNG_UST_KIND_SEQUENCE,
	 .size = 1,
	 .length_size = 1,
	 .flags = LTTNG_UST_FLAG_TEXT},
	{.name = "origin", .kind = LTTNG_UST_KIND_STRUCT, .structure = &point},
	{.name = "path",
	 .kind = LTTNG_UST_KIND_STRUCT_SEQUENCE,
	 .length_size = 4,
	 .structure = &point},
};

static void kinds(char **args)
{
	const struct lttng_ust_schema_event schema = {"rt:all", fields, 9, 6, NULL};
	const union lttng_ust_value points[] = {
		{.s = -1}, {.string = "a"}, {.s = 2}, {.string = "b"}};
	struct lttng_ust_event *event;

	CHECK(!lttng_ust_event_create(&schema, &event));
	for (int i = 0; i < 3; i++)
		lttng_ust_event_emit(event, (const union lttng_ust_value[]){
						    {.s = -i},
						    {.u = i},
						    {.d = 0.5},
						    {.string = NULL},
						    {.u = 7},
						    {.elements = {(const uint32_t[]){3, 4}, 0}},
						    {.elements = {"words", 4}},
						    {.members = {points, 0}},
						    {.members = {points, 2}}});
	lttng_ust_event_destroy(event);
}

static void wide(char **args)
{
	static struct lttng_ust_schema_field many[LTTNG_UST_MAX_FIELDS + 1];
	static union lttng_ust_value values[LTTNG_UST_MAX_FIELDS + 1];
	static char names[LTTNG_UST_MAX_FIELDS + 1][8];
	struct lttng_ust_schema_event schema = {"rt:wide", many, LTTNG_UST_MAX_FIELDS + 1, 6, NULL};
	struct lttng_ust_event *event;

	for (int i = 0; i <= LTTNG_UST_MAX_FIELDS; i++) {
		snprintf(names[i], sizeof(names[i]), "f%d", i);
		many[i] = (struct lttng_ust_schema_field){.name = names[i], .size = 8};
		values[i].s = i;
	}
	CHECK(lttng_ust_event_create(&schema, &event) == -EINVAL);
	puts(lttng_ust_event_check(&schema));
	schema.field_count--;
	CHECK(!lttng_ust_event_create(&schema, &event));
	lttng_ust_event_emit(event, values);
}

static void partly_invalid(char **args)
{
	static struct lttng_ust_event good = {.schema = {"rt:good", fields, 1, 6, NULL}};
	static struct lttng_ust_event bad = {.schema = {"rt:bad", fields, 1, 99, NULL}};
	static struct lttng_ust_event *const events[] = {&bad, &good};
	static struct lttng_ust_provider provider = {sizeof(provider), 2, events, NULL};

	CHECK(lttng_ust_provider_register(&provider) == -EINVAL);
	CHECK(lttng_ust_event_enabled(&good) && !lttng_ust_event_enabled(&bad));
	lttng_ust_event_emit(&good, &(union lttng_ust_value){.s = 5});
	lttng_ust_provider_unregister(&provider);
	CHECK(!lttng_ust_event_enabled(&good));
}

/* Neighbouring fields differ, so that a read of the wrong width shows. */
static void integers(char **args)
{
	static const char *const names[] = {"s8", "u8", "s16", "u16", "s32", "u32", "s64", "u64"};
	struct lttng_ust_schema_field sized[8];
	const struct lttng_ust_schema_event schema = {"rt:integers", sized, 8, 6, NULL};
	struct lttng_ust_event *event;

	for (int i = 0; i < 8; i++)
		sized[i] =
			(struct lttng_ust_schema_field){.name = names[i],
							.size = 1 << i / 2,
							.flags = i % 2 ? 0 : LTTNG_UST_FLAG_SIGNED};
	CHECK(!lttng_ust_event_create(&schema, &event));
	for (int round = 0; round < 49; round++) {
		union lttng_ust_value values[8];

		for (int i = 0; i < 8; i++)
			values[i].s = (round + i * (round / 7)) % 7 - 3;
		lttng_ust_event_emit(event, values);
	}
}

int main(int argc, char **argv)
{
	return run_scenario((const struct scenario[]){{"kinds", kinds},
						      {"wide", wide},
						      {"integers", integers},
						      {"invalid", partly_invalid},
						      {0}},
			    argv);
}
