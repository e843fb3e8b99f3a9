/* Encoding a context's value. */
#include "liblttng-ust/context/builtin.h"
#include "liblttng-ust/context/scalar.h"

static unsigned char *write_tagged(const struct context_value *value, struct lttng_ust_stage *stage,
				   unsigned char *cursor)
{
	const struct lttng_ust_schema_field *choice = &dynamic_choices[value->type];

	*cursor++ = (unsigned char)value->type;
	if (choice->kind == LTTNG_UST_KIND_STRING)
		return lttng_ust_stage_string(stage, cursor, value->string);
	if (choice->kind == LTTNG_UST_KIND_FLOAT)
		return scalar_put_float(cursor, value->d, choice->size);
	return scalar_put_integer(cursor, (uint64_t)value->s, choice->size);
}

unsigned char *context_write(const struct context *context, const void *caller,
			     struct lttng_ust_stage *stage, unsigned char *cursor)
{
	struct context_value value = {.type = DYNAMIC_NONE};

	context->read(context, caller, &value);
	cursor = lttng_ust_stage_reserve(stage, cursor, 0);
	if (context->field.kind == LTTNG_UST_KIND_DYNAMIC)
		return write_tagged(&value, stage, cursor);
	if (context->field.kind == LTTNG_UST_KIND_ARRAY)
		return lttng_ust_stage_text(stage, cursor, value.string, context->field.count);
	return scalar_put_integer(cursor, (uint64_t)value.s, context->field.size);
}
