/* A compiled filter, as ust-ctl-filter.h presents it. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/filter/trail.h"
#include "liblttng-ust-ctl/filter/compile.h"

/* Up to this many, an evaluation keeps the values of the paths on the stack. */
#define FEW_PATHS 32

struct lttng_ust_ctl_filter {
	struct compiled compiled;
	struct expression expression;
};

static size_t column_of(const struct lttng_ust_ctl_filter *filter, uint32_t node_idx)
{
	return filter->compiled.columns[filter->expression.nodes[node_idx].code_off];
}

static char *spell_path(const struct lttng_ust_ctl_filter_path *path)
{
	char *text = NULL;
	size_t size;
	FILE *stream = open_memstream(&text, &size);

	if (!stream)
		return NULL;
	fputs(scope_root(path->scope), stream);
	for (size_t i = 0; i < path->step_count; i++) {
		if (path->steps[i].name)
			fprintf(stream, "%s%s", i ? "." : "", path->steps[i].name);
		else
			fprintf(stream, "[%" PRIu64 "]", path->steps[i].index);
	}
	fclose(stream);
	return text;
}

static int describe_paths(struct lttng_ust_ctl_filter *filter)
{
	const struct expression *expression = &filter->expression;

	for (uint32_t i = 0; i < expression->node_count; i++) {
		struct lttng_ust_ctl_filter_path *path;

		if (expression->nodes[i].op != OP_LOAD)
			continue;
		path = &expression->paths[expression->nodes[i].path_idx];
		path->column = column_of(filter, i);
		path->text = spell_path(path);
		if (!path->text)
			return -ENOMEM;
	}
	return 0;
}

/* Without a schema, payload fields may be of any type. */
static bool find_type(const struct lttng_ust_ctl_filter_path *path,
		      const struct lttng_ust_schema_event *schema, enum value_type *type)
{
	struct trail trail;

	*type = VALUE_ANY;
	if (!schema)
		return true;
	if (path->scope != LTTNG_UST_CTL_FILTER_PAYLOAD)
		return context_type_of(path, type);
	if (!trail_find(&trail, path, schema))
		return false;
	*type = value_type_of(&trail.target);
	return true;
}

int lttng_ust_ctl_filter_path_exists(const struct lttng_ust_ctl_filter_path *path,
				     const struct lttng_ust_schema_event *schema)
{
	enum value_type type;

	return path->scope == LTTNG_UST_CTL_FILTER_PAYLOAD
		       ? schema && find_type(path, schema, &type)
		       : context_type_of(path, &type);
}

static int check_types(const struct lttng_ust_ctl_filter *filter,
		       const struct lttng_ust_schema_event *schema, enum value_type *types,
		       struct lttng_ust_ctl_filter_error *error)
{
	const char *reason;
	uint32_t culprit;

	for (uint32_t i = 0; i < filter->expression.path_count; i++) {
		const struct lttng_ust_ctl_filter_path *path = &filter->expression.paths[i];

		if (!find_type(path, schema, &types[i])) {
			set_filter_error(error, path->column, "there is no %s '%.300s'",
					 path->scope == LTTNG_UST_CTL_FILTER_PAYLOAD ? "field"
										     : "context",
					 path->text);
			return -ENOENT;
		}
	}
	reason = expression_check(&filter->expression, types, &culprit);
	if (reason)
		set_filter_error(error, column_of(filter, culprit), "%s", reason);
	return reason ? -EINVAL : 0;
}

int lttng_ust_ctl_filter_check(const struct lttng_ust_ctl_filter *filter,
			       const struct lttng_ust_schema_event *schema,
			       struct lttng_ust_ctl_filter_error *error)
{
	enum value_type *types = calloc(filter->expression.path_count + 1, sizeof(*types));
	int result;

	set_filter_error(error, 1, "there is not enough memory");
	result = types ? check_types(filter, schema, types, error) : -ENOMEM;
	free(types);
	return result;
}

int lttng_ust_ctl_filter_compile(const char *text, struct lttng_ust_ctl_filter **filter,
				 struct lttng_ust_ctl_filter_error *error)
{
	struct lttng_ust_ctl_filter *made = calloc(1, sizeof(*made));
	int result;

	set_filter_error(error, 1, "there is not enough memory");
	result = made ? compile_filter(text, &made->compiled, error) : -ENOMEM;
	if (!result)
		result = expression_decode(&made->expression, made->compiled.data,
					   made->compiled.length, made->compiled.table_off);
	if (!result)
		result = describe_paths(made);
	if (!result)
		result = lttng_ust_ctl_filter_check(made, NULL, error);
	if (result)
		lttng_ust_ctl_filter_destroy(made);
	*filter = result ? NULL : made;
	return result;
}

void lttng_ust_ctl_filter_destroy(struct lttng_ust_ctl_filter *filter)
{
	if (!filter)
		return;
	for (uint32_t i = 0; filter->expression.paths && i < filter->expression.path_count; i++)
		free((char *)filter->expression.paths[i].text);
	expression_fini(&filter->expression);
	compiled_fini(&filter->compiled);
	free(filter);
}

const unsigned char *lttng_ust_ctl_filter_bytecode(const struct lttng_ust_ctl_filter *filter,
						   uint32_t *length, uint32_t *reloc_offset)
{
	*length = filter->compiled.length;
	*reloc_offset = filter->compiled.table_off;
	return filter->compiled.data;
}

const struct lttng_ust_ctl_filter_path *
lttng_ust_ctl_filter_paths(const struct lttng_ust_ctl_filter *filter, size_t *count)
{
	*count = filter->expression.path_count;
	return filter->expression.paths;
}

/* The values of all paths, where one that is absent has the type VALUE_ANY. */
struct looked_up {
	struct loader loader;
	struct value *values;
	enum value_type *types;
};

static bool load(const struct loader *loader, uint32_t path_idx, struct value *value)
{
	*value = ((const struct looked_up *)loader)->values[path_idx];
	return value->type != VALUE_ANY;
}

static struct value convert(const struct lttng_ust_ctl_filter_value *found)
{
	switch (found->type) {
	case LTTNG_UST_CTL_FILTER_INTEGER:
		return (struct value){VALUE_INTEGER, .integer = found->integer};
	case LTTNG_UST_CTL_FILTER_DOUBLE:
		return (struct value){VALUE_DOUBLE, .real = found->real};
	case LTTNG_UST_CTL_FILTER_STRING:
		if (!found->length)
			return (struct value){VALUE_STRING, .text = ""};
		return (struct value){VALUE_STRING, .text = found->string,
				      .length = strnlen(found->string, found->length)};
	default:
		return (struct value){.type = VALUE_ANY};
	}
}

static bool evaluate(const struct expression *expression, struct looked_up *all,
		     lttng_ust_ctl_filter_lookup lookup, void *data)
{
	uint32_t culprit;

	for (uint32_t i = 0; i < expression->path_count; i++) {
		const bool is_dynamic = expression->paths[i].scope == LTTNG_UST_CTL_FILTER_APP;
		struct lttng_ust_ctl_filter_value found = {0};

		lookup(data, &expression->paths[i], &found);
		if (found.type == LTTNG_UST_CTL_FILTER_UNKNOWN && !is_dynamic)
			return false;
		all->values[i] = convert(&found);
		all->types[i] = is_dynamic ? VALUE_ANY : all->values[i].type;
	}
	return !expression_check(expression, all->types, &culprit) &&
	       expression_evaluate(expression, expression->node_count - 1, &all->loader) ==
		       VERDICT_TRUE;
}

int lttng_ust_ctl_filter_evaluate(const struct lttng_ust_ctl_filter *filter,
				  lttng_ust_ctl_filter_lookup lookup, void *data)
{
	const size_t count = filter->expression.path_count;
	struct value values[FEW_PATHS];
	enum value_type types[FEW_PATHS];
	struct looked_up all = {{load}, values, types};
	bool accepted;

	if (count <= FEW_PATHS)
		return evaluate(&filter->expression, &all, lookup, data);
	all.values = calloc(count, sizeof(*all.values));
	all.types = calloc(count, sizeof(*all.types));
	accepted = all.values && all.types && evaluate(&filter->expression, &all, lookup, data);
	free(all.values);
	free(all.types);
	return accepted;
}
