/* Fields as TSDL, and the named structs that they refer to. */
#ifndef LIBLTTNG_UST_CTL_METADATA_FIELDS_H
#define LIBLTTNG_UST_CTL_METADATA_FIELDS_H

#include <lttng/ust-schema.h>

#include "liblttng-ust-ctl/metadata/text.h"

/* A trace's text, and the structs that it has declared. Starts as zeros. */
struct declarations {
	struct buffer text;
	void *by_layout; /* tsearch() trees of the same entries */
	void *by_name;
};

void declarations_fini(struct declarations *known);

/* Writes checked fields to `out`, one a line. New structs are declared in known->text. */
void fields_write(struct declarations *known, struct buffer *out,
		  const struct lttng_ust_schema_field *fields, uint32_t count, unsigned int depth);

#endif
