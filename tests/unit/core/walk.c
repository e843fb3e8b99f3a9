/* Random schemas, and payloads of a known length: walks and steps must find that length. */
#include "tests/unit/unit.h"

#include <stdlib.h>

#include "common/base/array.h"
#include "common/schema/steps.h"

#define ROUNDS 20000
#define MOST_FIELDS 4
#define MOST_DEPTH 3

static unsigned int seed = 1;
static struct lttng_ust_schema_field fields[1024];
static struct lttng_ust_schema_struct structs[256];
static size_t field_count, struct_count;
static unsigned char bytes[1 << 20];

static unsigned int below(unsigned int limit)
{
	return (unsigned int)rand_r(&seed) % limit;
}

static const struct lttng_ust_schema_struct *random_struct(int depth)
{
	struct lttng_ust_schema_struct *structure = &structs[struct_count++];
	struct lttng_ust_schema_field *first = &fields[field_count];

	*structure = (struct lttng_ust_schema_struct){"s", first, below(MOST_FIELDS + 1)};
	field_count += structure->field_count;
	for (uint32_t i = 0; i < structure->field_count; i++) {
		first[i] = (struct lttng_ust_schema_field){
			.name = "f",
			.kind = below(depth ? LTTNG_UST_KIND_DYNAMIC : LTTNG_UST_KIND_STRUCT),
			.size = 1 << below(4),
			.length_size = 1 << below(4),
			.flags = below(8) ? 0 : LTTNG_UST_FLAG_HIDDEN,
			.count = below(4)};
		if (field_has_members(&first[i]))
			first[i].structure = random_struct(depth - 1);
	}
	return structure;
}

static unsigned char *put_struct(unsigned char *at, const struct lttng_ust_schema_struct *structure,
				 bool has_hidden);

static unsigned char *put_field(unsigned char *at, const struct lttng_ust_schema_field *field,
				bool has_hidden)
{
	uint64_t count = field_is_array(field) ? field->count : 1;

	if (field->kind == LTTNG_UST_KIND_STRING)
		return (unsigned char *)stpcpy((char *)at, &"text"[below(5)]) + 1;
	if (field_is_sequence(field)) {
		count = below(4);
		at = mempcpy(at, &count, field->length_size);
	}
	for (; count; count--) {
		if (field_has_members(field)) {
			at = put_struct(at, field->structure, has_hidden);
		} else {
			memset(at, (int)below(3), field->size);
			at += field->size;
		}
	}
	return at;
}

static unsigned char *put_struct(unsigned char *at, const struct lttng_ust_schema_struct *structure,
				 bool has_hidden)
{
	for (uint32_t i = 0; i < structure->field_count; i++) {
		if (has_hidden || !field_is_hidden(&structure->fields[i]))
			at = put_field(at, &structure->fields[i], has_hidden);
	}
	return at;
}

static const unsigned char *walked(const struct lttng_ust_schema_event *schema,
				   const unsigned char *end, bool has_hidden)
{
	struct walk walk = {.at = bytes, .end = end, .has_hidden = has_hidden};

	return walk_skip_fields(&walk, schema->fields, schema->field_count) ? walk.at : NULL;
}

static void check(const struct lttng_ust_schema_struct *structure, bool has_hidden)
{
	const struct lttng_ust_schema_event schema = {.fields = structure->fields,
						      .field_count = structure->field_count};
	const unsigned char *end = put_struct(bytes, structure, has_hidden);
	const unsigned char *cut = end > bytes ? bytes + below(end - bytes) : NULL;
	uint32_t size = layout_fields_size(schema.fields, schema.field_count, has_hidden);
	struct step *steps = steps_create(NULL, 0, &schema);

	assert_true(size == LAYOUT_VARIABLE || size == end - bytes);
	assert_ptr_equal(walked(&schema, end + below(3), has_hidden), end);
	assert_true(!cut || !walked(&schema, cut, has_hidden));
	if (!has_hidden) {
		assert_int_equal(steps_fixed_size(steps), size);
		assert_ptr_equal(steps_skip(steps, bytes, end + below(3)), end);
		assert_true(!cut || !steps_skip(steps, bytes, cut));
	}
	free(steps);
}

TEST(whole_payloads_are_measured_and_cut_ones_refused)
{
	for (int round = 0; round < ROUNDS; round++) {
		field_count = struct_count = 0;
		check(random_struct(MOST_DEPTH), round % 2);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(whole_payloads_are_measured_and_cut_ones_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
