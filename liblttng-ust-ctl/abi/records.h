/*
 * Checked schemas in the form that a session daemon takes. It prints them into metadata with
 * little escaping, and leaves a fragment there if it fails, so they are made safe here.
 */
#ifndef LIBLTTNG_UST_CTL_ABI_RECORDS_H
#define LIBLTTNG_UST_CTL_ABI_RECORDS_H

#include <lttng/ust-ctl.h>
#include <lttng/ust-schema.h>

#include "common/base/compiler.h"
#include "liblttng-ust-ctl/core/peer.h"

struct records {
	/* The caller sets these. */
	int32_t session;
	const struct known_enum *enums;
	size_t enum_count;
	/* The result, for free(). NULL if it is empty. */
	struct lttng_ust_ctl_field *items;
	size_t count;
};

/* -EINVAL for a struct or an unknown enum, -ENAMETOOLONG, -ENOMEM. */
int records_from_fields(struct records *records, const struct lttng_ust_schema_field *fields,
			uint32_t count) MUST_CHECK;

/* `*labels` is for free(). */
int records_from_labels(const struct lttng_ust_schema_field *field,
			struct lttng_ust_ctl_enum_entry **labels, size_t *count) MUST_CHECK;

/* Puts a '?' in the place of each byte that is not UTF-8, for a daemon that needs that. */
void records_mend_text(char *text);

/* The URI with what cannot stand between quotes percent-encoded, for free(). NULL without memory.
 */
char *records_from_uri(const char *uri);

#endif
