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

static ALWAYS_INLINE enum verdict verdict_of(bool truth)
{
	return truth ? VERDICT_TRUE : VERDICT_FALSE;
}

static enum verdict run_context_range(const struct test *test)
{
	const struct context *context = test->source->context;
	struct context_value value = {.type = DYNAMIC_NONE};

	context->read(context, NULL, &value);
	return value.type == DYNAMIC_NONE
		       ? VERDICT_ERROR
		       : verdict_of(range_holds(&test->range, (uint64_t)value.s));
}

static ALWAYS_INLINE bool starts_with(const struct walk *walk, const struct value *literal)
{
	if (literal->length > (size_t)(walk->end - walk->at))
		return false;
	/* Most strings differ early, where a loop beats a call. */
	for (size_t i = 0; i < literal->length; i++) {
		if (walk->at[i] != (unsigned char)literal->text[i])
			return false;
	}
	return true;
}

static ALWAYS_INLINE enum verdict run_on_field(const struct test *test,
					       const struct payload *payload)
{
	struct walk walk;
	double real;

	if (!source_locate(test->source, payload, &walk))
		return VERDICT_ERROR;
	if (test->kind == TEST_STRING)
		return verdict_of(starts_with(&walk, &test->literal));
	if (walk.end - walk.at < test->size)
		return VERDICT_ERROR;
	if (test->kind == TEST_RANGE)
		return verdict_of(range_holds(&test->range, read_unsigned(walk.at, test->size)));
	real = read_double(walk.at, test->size);
	return verdict_of(RELATION(real, test->bound) & test->relations);
}

/* `loaded` holds it, unless it is a literal. NULL if it is absent. */
static const struct value *operand_of(const struct filter *filter, const struct node *node,
				      const struct payload *payload, struct value *loaded)
{
	if (node->op == OP_LITERAL)
		return &node->literal;
	return source_load(&filter->sources[node->path_idx], payload, loaded) ? loaded : NULL;
}

static NOINLINE enum verdict run_comparison(const struct filter *filter, const struct test *test,
					    const struct payload *payload)
{
	const struct node *node = &filter->expression.nodes[test->last_node];
	struct value loaded[2];
	const struct value *left = operand_of(filter, node - 2, payload, &loaded[0]);
	const struct value *right = operand_of(filter, node - 1, payload, &loaded[1]);

	return left && right ? value_compare(node->op, left, right) : VERDICT_ERROR;
}

static NOINLINE enum verdict run_general(const struct filter *filter, const struct test *test,
					 const struct payload *payload)
{
	const struct payload_loader loader = {{load}, filter->sources, payload};

	return expression_evaluate(&filter->expression, test->last_node, &loader.loader);
}

static ALWAYS_INLINE enum verdict run_test(const struct filter *filter, const struct test *test,
					   const struct payload *payload)
{
	if (test->kind == TEST_FIXED_RANGE)
		return verdict_of(run_fixed_range(test, payload));
	if (test->kind == TEST_CONTEXT_RANGE)
		return run_context_range(test);
	if (test->kind <= TEST_STRING)
		return run_on_field(test, payload);
	return test->kind == TEST_COMPARISON ? run_comparison(filter, test, payload)
					     : run_general(filter, test, payload);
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
	const struct test *test = run_fixed_ranges(filter, payload);

	if (test->kind <= TEST_ACCEPT)
		return test->kind == TEST_ACCEPT;
	return run_slow(filter, payload, test);
}
