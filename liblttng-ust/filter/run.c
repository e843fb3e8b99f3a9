/* Runs a linked filter on a payload. */
#include "liblttng-ust/filter/program.h"

struct payload_loader {
	struct loader loader;
	const struct source *sources;
	const struct payload *payload;
};

static bool load(const struct loader *loader, uint32_t path_idx, struct value *value)
{
	const struct payload_loader *self = (const struct payload_loader *)loader;

	return source_load(&self->sources[path_idx], self->payload, value);
}

static ALWAYS_INLINE bool in_range(const struct range *range, uint64_t bits)
{
	return ((bits & range->mask) ^ range->sign) - range->low <= range->span;
}

/* Reads eight bytes whatever the field's size, which the room after a payload allows. */
static ALWAYS_INLINE bool run_fixed_range(const struct test *test, const struct payload *payload)
{
	return in_range(&test->range, read_unsigned(payload->start + test->offset, 8));
}

static enum verdict run_range(const struct test *test, const struct source *source,
			      const struct payload *payload)
{
	struct value value;

	if (!source_load(source, payload, &value))
		return VERDICT_ERROR;
	return in_range(&test->range, (uint64_t)value.integer) ? VERDICT_TRUE : VERDICT_FALSE;
}

static enum verdict run_string(const struct test *test, const struct source *source,
			       const struct payload *payload)
{
	const struct value *literal = &test->literal;
	struct reader reader;

	if (!source_locate(source, payload, &reader))
		return VERDICT_ERROR;
	if (literal->length > (size_t)(reader.end - reader.at))
		return VERDICT_FALSE;
	/* Most strings differ early, where a loop beats a call. */
	for (size_t i = 0; i < literal->length; i++) {
		if (reader.at[i] != (unsigned char)literal->text[i])
			return VERDICT_FALSE;
	}
	return VERDICT_TRUE;
}

static enum verdict run_test(const struct filter *filter, const struct test *test,
			     const struct payload *payload)
{
	switch (test->kind) {
	case TEST_FIXED_RANGE:
		return run_fixed_range(test, payload) ? VERDICT_TRUE : VERDICT_FALSE;
	case TEST_RANGE:
		return run_range(test, &filter->sources[test->path_idx], payload);
	case TEST_STRING:
		return run_string(test, &filter->sources[test->path_idx], payload);
	default: {
		const struct payload_loader loader = {{load}, filter->sources, payload};

		return expression_evaluate(&filter->expression, test->last_node, &loader.loader);
	}
	}
}

static NOINLINE bool run_slow(const struct filter *filter, const struct payload *payload,
			      const struct test *test)
{
	while (test->kind > TEST_ACCEPT) {
		enum verdict verdict = run_test(filter, test, payload);

		if (verdict == VERDICT_ERROR)
			return false;
		test = test->next[verdict];
	}
	return test->kind == TEST_ACCEPT;
}

bool filter_accepts(const struct filter *filter, const struct payload *payload)
{
	const struct test *test = filter->entry;

	if (unlikely((size_t)(payload->end - payload->start) < filter->min_size))
		return false;
	while (test->kind == TEST_FIXED_RANGE)
		test = test->next[run_fixed_range(test, payload)];
	if (test->kind <= TEST_ACCEPT)
		return test->kind == TEST_ACCEPT;
	return run_slow(filter, payload, test);
}
