/* The one syntax in which commands show types: `count: s32, path: {x: double}[]`. */
#ifndef CLI_TRACE_TYPE_TEXT_H
#define CLI_TRACE_TYPE_TEXT_H

#include "cli/base/text.h"
#include "cli/trace/shape.h"

void type_text_add(struct text *out, const struct shape *shape);

/* A struct's members, without the braces. */
void type_text_add_members(struct text *out, const struct shape *shape);

/* The same as a JSON object, from names to types. */
void type_text_add_json(struct text *out, const struct shape *shape);

/* Either, for the fields that a program declares, as its trace will show them. */
void type_text_add_schema(struct text *out, const struct lttng_ust_schema_event *schema,
			  bool as_json);

#endif
