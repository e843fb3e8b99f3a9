/*
 * Random expressions on random events. The tracer's fused tests and the control library's
 * evaluation must both agree with a reference that walks the expression's tree.
 */
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/unit/filter/sample.h"
#include "tests/unit/unit.h"

#define EXPRESSIONS 12000
#define EVENTS_EACH 8

#define INTEGER LTTNG_UST_CTL_FILTER_INTEGER
#define DOUBLE LTTNG_UST_CTL_FILTER_DOUBLE
#define STRING LTTNG_UST_CTL_FILTER_STRING
#define FAILED LTTNG_UST_CTL_FILTER_ABSENT

/* Each with its flattened spelling, if it has one. */
static const struct path {
	const char *text, *flat;
} integer_paths[] =
	{
		{"s8", NULL},
		{"u8", NULL},
		{"s16", NULL},
		{"u32", NULL},
		{"s32", NULL},
		{"s64", NULL},
		{"u64", NULL},
		{"net", NULL},
		{"hue", NULL},
		{"array[2]", NULL},
		{"late", NULL},
		{"list[1]", NULL},
		{"$ctx.vpid", NULL},
		{"$app.a:b", NULL},
		{"path_length", NULL},
		{"pairs[1].b", "pairs_1_b"},
		{"shape.origin.x", "shape_origin_x"},
		{"shape.corners[1].secret", "shape.corners_1_secret"},
		{"path[0].x", "path_x[0]"},
		{"path[1].tags[0]", NULL},
		{"shape.origin.links[1].b", "shape_origin_links_b[1]"},
},
  double_paths[] =
	  {
		  {"f32", NULL},
		  {"f64", NULL},
		  {"path[0].y", "path_y[0]"},
		  {"$app.a:b", NULL},
},
  string_paths[] = {
	  {"name", NULL},
	  {"code", NULL},
	  {"note", NULL},
	  {"last", NULL},
	  {"$ctx.procname", NULL},
	  {"$app.a:b", NULL},
	  {"shape.corners[1].label", "shape_corners_1_label"},
	  {"path[1].label", NULL},
};

/* A pattern is as fnmatch() takes it. */
static const struct string_literal {
	const char *spelling, *text;
	enum {
		PLAIN,
		PREFIX,
		GLOB
	} kind;
} string_literals[] = {
	{"", "", PLAIN},       {"a", "a", PLAIN},     {"ab", "ab", PLAIN},  {"a\\*", "a*", PLAIN},
	{"\\\\", "\\", PLAIN}, {"*", "", PREFIX},     {"a*", "a", PREFIX},  {"ab*", "ab", PREFIX},
	{"*a", "*a", GLOB},    {"a**a", "a*a", GLOB}, {"*b*", "*b*", GLOB}, {"*\\*", "*\\*", GLOB},
};

/* From the loosest to the tightest. */
static const char *const precedences[] = {
	" || ", " && ", " == != ", " < > <= >= ", " | ", " ^ ", " & ", " << >> "};

struct tree {
	const char *op;                  /* NULL for a leaf */
	const struct tree *left, *right; /* a unary operator has only the right one */
	const struct path *path;
	const struct string_literal *string;
	struct lttng_ust_ctl_filter_value number;
};

static struct tree trees[1024];
static size_t tree_count;

static const struct tree *grow(struct tree tree)
{
	trees[tree_count] = tree;
	return &trees[tree_count++];
}

static const struct tree *branch(const char *op, const struct tree *left, const struct tree *right)
{
	return grow((struct tree){.op = op, .left = left, .right = right});
}

static const char *const comparisons[] = {"==", "!=", "<", ">", "<=", ">="};

static const struct tree *draw_string_comparison(void)
{
	const struct tree *field = grow((struct tree){.path = &PICK(string_paths)});
	const struct tree *other =
		grow(random_below(4) ? (struct tree){.string = &PICK(string_literals)}
				     : (struct tree){.path = &PICK(string_paths)});
	const char *op =
		comparisons[random_below(other->string && other->string->kind == GLOB ? 2 : 6)];

	return random_below(3) ? branch(op, field, other) : branch(op, other, field);
}

static const struct tree *draw_integer(int depth);

static const struct tree *draw_number(int depth)
{
	static const double reals[] = {0, 0.5, 1, 2.5, 1e30};

	switch (random_below(16)) {
	case 0:
		return grow((struct tree){.path = &PICK(double_paths)});
	case 1:
		return grow((struct tree){.number = {DOUBLE, .real = PICK(reals)}});
	case 2:
		return depth > 0 ? branch("-", NULL, draw_number(depth - 1)) : draw_integer(0);
	default:
		return draw_integer(depth);
	}
}

static const struct tree *draw_integer(int depth)
{
	static const char *const bitwise[] = {"&", "&", "&", "|", "^", "<<", ">>"};
	static const char *const logical[] = {"&&", "||"}, *const unary[] = {"-", "~", "+"};

	if (depth <= 0)
		return grow(
			random_below(2)
				? (struct tree){.path = &PICK(integer_paths)}
				: (struct tree){.number = {INTEGER, .integer = random_integer()}});
	depth -= 1 + (int)random_below(2);
	switch (random_below(10)) {
	case 0:
		return branch(PICK(unary), NULL, draw_integer(depth));
	case 1:
		return branch("!", NULL, draw_number(depth));
	case 2:
		return draw_string_comparison();
	case 3:
	case 4:
		return branch(PICK(bitwise), draw_integer(depth), draw_integer(depth / 2));
	case 5:
	case 6:
		return branch(PICK(logical), draw_number(depth), draw_number(depth));
	default:
		return branch(PICK(comparisons), draw_number(depth), draw_number(depth / 2));
	}
}

static size_t precedence_of(const struct tree *tree)
{
	char word[8];
	size_t level = 0;

	snprintf(word, sizeof(word), " %s ", tree->left ? tree->op : "none");
	while (level < ARRAY_SIZE(precedences) && !strstr(precedences[level], word))
		level++;
	return level;
}

/* With only the parentheses that are needed. */
static char *spell(char *out, const struct tree *tree, size_t least_precedence)
{
	const size_t precedence = precedence_of(tree);

	if (precedence < least_precedence)
		return stpcpy(spell(stpcpy(out, "("), tree, 0), ")");
	if (tree->left)
		return spell(stpcpy(stpcpy(spell(out, tree->left, precedence), " "), tree->op),
			     tree->right, precedence + 1);
	if (tree->op)
		return spell(stpcpy(out, tree->op), tree->right, precedence);
	if (tree->path)
		return stpcpy(out, tree->path->flat && random_below(2) ? tree->path->flat
								       : tree->path->text);
	if (tree->string)
		return out + sprintf(out, "\"%s\"", tree->string->spelling);
	if (tree->number.type == DOUBLE)
		return out + sprintf(out, "%.17e", tree->number.real);
	return out + sprintf(out, random_below(2) ? "%" PRId64 : "%#" PRIx64, tree->number.integer);
}

static struct lttng_ust_ctl_filter_value integer(uint64_t bits)
{
	return (struct lttng_ust_ctl_filter_value){INTEGER, .integer = (int64_t)bits};
}

static const struct lttng_ust_ctl_filter_value failed = {.type = FAILED};

static bool is(const struct tree *tree, const char *op)
{
	return !strcmp(tree->op, op);
}

#define COMPARE(tree, a, b) \
	integer(is(tree, "==")   ? (a) == (b) \
		: is(tree, "!=") ? (a) != (b) \
		: is(tree, "<")  ? (a) < (b) \
		: is(tree, ">")  ? (a) > (b) \
		: is(tree, "<=") ? (a) <= (b) \
				 : (a) >= (b))

static int order_strings(const struct tree *tree, const char *left, const char *right)
{
	const struct string_literal *literal =
		tree->left->string ? tree->left->string : tree->right->string;

	if (!literal || literal->kind == PLAIN)
		return strcmp(left, right);
	if (literal->kind == PREFIX)
		return strncmp(left, right, strlen(literal->text));
	return fnmatch(literal->text, tree->left->string ? right : left, 0);
}

static double real_of(struct lttng_ust_ctl_filter_value value)
{
	return value.type == DOUBLE ? value.real : (double)value.integer;
}

static struct lttng_ust_ctl_filter_value apply_binary(const struct tree *tree,
						      struct lttng_ust_ctl_filter_value left,
						      struct lttng_ust_ctl_filter_value right)
{
	const uint64_t a = (uint64_t)left.integer, b = (uint64_t)right.integer;
	const bool integers = left.type == INTEGER && right.type == INTEGER;

	if (left.type == FAILED || right.type == FAILED ||
	    (left.type == STRING) != (right.type == STRING))
		return failed;
	if (precedence_of(tree) > 3) {
		if (!integers || (precedence_of(tree) == 7 && b > 63))
			return failed;
		return integer(is(tree, "&")    ? a & b
			       : is(tree, "|")  ? a | b
			       : is(tree, "^")  ? a ^ b
			       : is(tree, "<<") ? a << b
						: a >> b);
	}
	if (left.type == STRING)
		return COMPARE(tree, order_strings(tree, left.string, right.string), 0);
	return integers ? COMPARE(tree, left.integer, right.integer)
			: COMPARE(tree, real_of(left), real_of(right));
}

static struct lttng_ust_ctl_filter_value apply_unary(const struct tree *tree,
						     struct lttng_ust_ctl_filter_value value)
{
	if (is(tree, "+"))
		return value;
	if (value.type != INTEGER && (value.type != DOUBLE || is(tree, "~")))
		return failed;
	if (is(tree, "!"))
		return integer(real_of(value) == 0);
	value.real = -value.real;
	value.integer = (int64_t)(~(uint64_t)value.integer + is(tree, "-"));
	return value;
}

static struct lttng_ust_ctl_filter_value truncated(struct lttng_ust_ctl_filter_value value)
{
	if (value.type != DOUBLE)
		return value.type == INTEGER ? value : failed;
	return integer(value.real > -9e18 && value.real < 9e18 ? (int64_t)value.real : INT64_MIN);
}

static struct lttng_ust_ctl_filter_value reference(const struct tree *tree,
						   const struct sample *sample)
{
	struct lttng_ust_ctl_filter_value left;

	if (tree->path)
		return sample_find(sample, tree->path->text);
	if (tree->string)
		return (struct lttng_ust_ctl_filter_value){STRING, .string = tree->string->text};
	if (!tree->op)
		return tree->number;
	if (!tree->left)
		return apply_unary(tree, reference(tree->right, sample));
	left = reference(tree->left, sample);
	if (!is(tree, "&&") && !is(tree, "||"))
		return apply_binary(tree, left, reference(tree->right, sample));
	left = truncated(left);
	if (left.type == FAILED)
		return failed;
	if (is(tree, "||") == (left.integer != 0))
		return integer(left.integer != 0);
	return truncated(reference(tree->right, sample));
}

static void look_up(void *sample, const struct lttng_ust_ctl_filter_path *path,
		    struct lttng_ust_ctl_filter_value *value)
{
	const char *text = path->text;

	for (size_t i = 0; i < tree_count; i++) {
		if (trees[i].path && trees[i].path->flat && !strcmp(trees[i].path->flat, text))
			text = trees[i].path->text;
	}
	*value = sample_find(sample, text);
}

/* Returns how many events the filter accepted. */
static int try_expression(const struct tree *tree, const char *text)
{
	static struct sample sample;
	struct lttng_ust_ctl_filter_error error;
	struct lttng_ust_ctl_filter *compiled;
	struct bytecode *code;
	struct filter *filter;
	int accepted = 0;

	if (lttng_ust_ctl_filter_compile(text, &compiled, &error) ||
	    lttng_ust_ctl_filter_check(compiled, fixture_schema, &error))
		fail_msg("%s: column %zu: %s", text, error.column, error.cause);
	code = bytecode_from_filter(compiled);
	assert_int_equal(filter_link(code, fixture_schema, &filter), 0);
	free(code);
	for (int i = 0; i < EVENTS_EACH; i++) {
		struct lttng_ust_ctl_filter_value result;
		struct payload payload;
		bool expected;

		sample_draw(&sample);
		result = reference(tree, &sample);
		expected = result.type == INTEGER && result.integer;
		payload = payload_copy(sample.bytes, sample.size);
		if (filter_accepts(filter, &payload) != expected)
			fail_msg("the tracer does not give %d for %s", expected, text);
		if (lttng_ust_ctl_filter_evaluate(compiled, look_up, &sample) != expected)
			fail_msg("the control library does not give %d for %s", expected, text);
		payload_free(&payload);
		accepted += expected;
	}
	filter_destroy(filter);
	lttng_ust_ctl_filter_destroy(compiled);
	return accepted;
}

TEST(evaluators_agree_with_the_reference)
{
	int accepted = 0;

	for (int i = 0; i < EXPRESSIONS; i++) {
		static char text[32768];
		const struct tree *tree;

		tree_count = 0;
		tree = draw_integer(1 + i % 6);
		spell(text, tree, 0);
		accepted += try_expression(tree, text);
	}
	assert_in_range(accepted, EXPRESSIONS * EVENTS_EACH / 4, EXPRESSIONS * EVENTS_EACH * 3 / 4);
}

int main(void)
{
	const struct CMUnitTest tests[] = {cmocka_unit_test(evaluators_agree_with_the_reference)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
