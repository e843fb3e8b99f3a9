#include "cli/analysis/field.h"

#include <stdio.h>

#include "cli/analysis/fingerprint.h"
#include "cli/base/message.h"
#include "cli/base/words.h"
#include "cli/trace/render.h"
#include "common/schema/bookkeeping.h"
#include "common/schema/contexts.h"

#define MAX_NAMES_SHOWN 40

struct lttng_ust_ctl_filter *expression_compile(const char *option, const char *text)
{
	struct lttng_ust_ctl_filter_error error = {.column = 1, .cause = "out of memory"};
	struct lttng_ust_ctl_filter *filter;

	if (!lttng_ust_ctl_filter_compile(text, &filter, &error))
		return filter;
	cli_message_at(option, text, error.column, error.cause);
	return NULL;
}

/* It is in each packet's header, not among an event's contexts. */
static bool is_cpu(const struct lttng_ust_ctl_filter_path *path, bool bare_contexts)
{
	return (bare_contexts || path->scope == LTTNG_UST_CTL_FILTER_CONTEXT) &&
	       !strcmp(path->steps->name, "cpu_id");
}

static struct value find_app_context(struct value context, const char *name)
{
	char field[LTTNG_UST_MAX_NAME_LENGTH + 1];

	/* Only CTF 2 keeps the name as it is. */
	snprintf(field, sizeof(field), CONTEXT_APP_PREFIX "%s", name);
	if (shape_member(context.shape, field) < 0)
		context_name_to_field(field);
	return value_find(context, &(struct lttng_ust_ctl_filter_step){.name = field}, 1);
}

static struct value find(const struct lttng_ust_ctl_filter_path *path, bool bare_contexts,
			 struct value payload, struct value context)
{
	struct value value = {0};

	if (path->scope == LTTNG_UST_CTL_FILTER_APP)
		return find_app_context(context, path->steps->name);
	if (path->scope == LTTNG_UST_CTL_FILTER_PAYLOAD)
		value = value_find(payload, path->steps, path->step_count);
	if (!value.shape && (bare_contexts || path->scope == LTTNG_UST_CTL_FILTER_CONTEXT))
		value = value_find(context, path->steps, path->step_count);
	return value;
}

static void look_up(void *data, const struct lttng_ust_ctl_filter_path *path,
		    struct lttng_ust_ctl_filter_value *result)
{
	const struct record *record = data;
	struct value value = find(path, false, record->payload, record->context);

	if (!value.shape) {
		if (is_cpu(path, false)) {
			result->type = LTTNG_UST_CTL_FILTER_INTEGER;
			result->integer = record->cpu;
		}
	} else if (!value.field) {
		result->type = LTTNG_UST_CTL_FILTER_ABSENT;
	} else if (shape_is_integer(value.shape)) {
		result->type = LTTNG_UST_CTL_FILTER_INTEGER;
		result->integer = value_integer(value);
	} else if (value.shape->kind == SHAPE_FLOAT || value.shape->kind == SHAPE_DOUBLE) {
		result->type = LTTNG_UST_CTL_FILTER_DOUBLE;
		result->real = value_real(value);
	} else if (value.shape->kind == SHAPE_STRING) {
		result->type = LTTNG_UST_CTL_FILTER_STRING;
		result->string = value_string(value, &result->length);
	}
}

bool expression_accepts(const struct lttng_ust_ctl_filter *filter, const struct record *record)
{
	return lttng_ust_ctl_filter_evaluate(filter, look_up, (struct record *)record);
}

static bool type_has(const struct event_type *type, const struct lttng_ust_ctl_filter_path *path,
		     bool bare_contexts)
{
	return is_cpu(path, bare_contexts) ||
	       find(path, bare_contexts, (struct value){.shape = &type->payload},
		    (struct value){.shape = type->context})
		       .shape;
}

static void collect_names(struct words *names, const char *prefix, const struct shape *shape)
{
	for (size_t i = 0; i < shape->child_count && names->count < MAX_NAMES_SHOWN; i++) {
		char *name = format("%s%s", prefix, shape->children[i].name);

		if (shape->children[i].is_implied || words_have(names, name))
			free(name);
		else
			words_add(names, name);
	}
}

static bool check_path(const struct lttng_ust_ctl_filter_path *path, bool bare_contexts,
		       const struct catalog *catalog)
{
	struct words names = {0};
	char *list;

	for (size_t i = 0; i < catalog->count; i++) {
		if (type_has(catalog->types[i], path, bare_contexts))
			return true;
	}
	words_add(&names, format("$ctx.cpu_id"));
	for (size_t i = 0; i < catalog->count; i++) {
		const struct event_type *type = catalog->types[i];

		collect_names(&names, "$ctx.", type->context);
		if (!event_is_bookkeeping(type->name))
			collect_names(&names, "", &type->payload);
	}
	list = words_join(&names, ", ");
	if (catalog_is_complete(catalog))
		cli_message("no event of the trace has the field '%s'; there are: %s%s", path->text,
			    list, names.count < MAX_NAMES_SHOWN ? "" : ", ...");
	free(list);
	words_fini(&names);
	return !catalog_is_complete(catalog);
}

bool filter_fits_catalog(const struct lttng_ust_ctl_filter *filter, const struct catalog *catalog)
{
	size_t count;
	const struct lttng_ust_ctl_filter_path *paths = lttng_ust_ctl_filter_paths(filter, &count);

	for (size_t i = 0; i < count; i++) {
		if (!check_path(&paths[i], false, catalog))
			return false;
	}
	return true;
}

bool field_ref_init(struct field_ref *ref, const char *option, const char *text)
{
	size_t count;

	field_ref_fini(ref);
	ref->compiled = expression_compile(option, text);
	if (!ref->compiled)
		return false;
	ref->path = lttng_ust_ctl_filter_paths(ref->compiled, &count);
	if (count == 1 && !text[strcspn(text, " !\"%&()*+-/<=>^|~")])
		return true;
	cli_message("%s: '%s' is not the name of a field", option, text);
	field_ref_fini(ref);
	return false;
}

void field_ref_fini(struct field_ref *ref)
{
	lttng_ust_ctl_filter_destroy(ref->compiled);
	*ref = (struct field_ref){0};
}

bool field_ref_is_in(const struct field_ref *ref, const struct event_type *type)
{
	return type_has(type, ref->path, true);
}

bool field_ref_check(const struct field_ref *ref, const struct catalog *catalog)
{
	return !ref->path || check_path(ref->path, true, catalog);
}

uint64_t field_ref_fingerprint(const struct field_ref *ref, const struct record *record)
{
	const struct value value = find(ref->path, true, record->payload, record->context);

	if (value.field)
		return fingerprint(value);
	return !value.shape && is_cpu(ref->path, true) ? record->cpu : 0;
}

bool field_ref_render(const struct field_ref *ref, const struct record *record, bool as_json,
		      struct text *out)
{
	struct value value = find(ref->path, true, record->payload, record->context);

	if (value.field)
		(as_json ? render_json_value : render_value)(out, value);
	else if (!value.shape && is_cpu(ref->path, true))
		text_add_signed(out, record->cpu);
	else
		return false;
	return true;
}
