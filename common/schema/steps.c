#include "common/schema/steps.h"

#include <stdlib.h>
#include <sys/param.h>

/* Returns the step that is still open. */
static struct step *add_fields(struct step *step, const struct lttng_ust_schema_field *fields,
			       size_t count)
{
	for (const struct lttng_ust_schema_field *field = fields; count; count--, field++) {
		const uint64_t size = layout_field_size(field, false);

		if (size == LAYOUT_VARIABLE)
			step++->field = field;
		else
			step->bytes_before = MIN(step->bytes_before + size, LAYOUT_VARIABLE);
	}
	return step;
}

struct step *steps_create(const struct lttng_ust_schema_field *contexts, size_t context_count,
			  const struct lttng_ust_schema_event *schema)
{
	struct step *steps = calloc(context_count + schema->field_count + 1, sizeof(*steps));

	if (steps)
		add_fields(add_fields(steps, contexts, context_count), schema->fields,
			   schema->field_count);
	return steps;
}

const unsigned char *steps_skip(const struct step *steps, const unsigned char *body,
				const unsigned char *end)
{
	struct walk walk = {.at = body, .end = end};

	for (const struct step *step = steps; walk_advance(&walk, step->bytes_before, 1); step++) {
		if (!step->field)
			return walk.at;
		if (!(step->field->kind == LTTNG_UST_KIND_STRING
			      ? walk_skip_string(&walk)
			      : walk_skip_field(&walk, step->field)))
			break;
	}
	return NULL;
}
