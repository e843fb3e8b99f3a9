/* Fields and contexts that the user names: in --filter, --by and --span. */
#ifndef CLI_ANALYSIS_FIELD_H
#define CLI_ANALYSIS_FIELD_H

#include "cli/trace/reader.h"
#include "cli/base/text.h"

/* Compiles an option's expression. On failure it points at the fault and returns NULL. */
struct lttng_ust_ctl_filter *expression_compile(const char *option, const char *text);

bool expression_accepts(const struct lttng_ust_ctl_filter *filter, const struct record *record);

/* Whether some event of the trace has each of its fields. If not, says which fields exist. */
bool filter_fits_catalog(const struct lttng_ust_ctl_filter *filter, const struct catalog *catalog);

/* A field of the payload, or failing that a context, such as `origin.x` or `vtid`. */
struct field_ref {
	struct lttng_ust_ctl_filter *compiled;
	const struct lttng_ust_ctl_filter_path *path; /* NULL for none */
};

/* On failure it says why. */
bool field_ref_init(struct field_ref *ref, const char *option, const char *text);
void field_ref_fini(struct field_ref *ref);

bool field_ref_is_in(const struct field_ref *ref, const struct event_type *type);
bool field_ref_check(const struct field_ref *ref, const struct catalog *catalog);

/* See fingerprint.h. It is 0 if the event has no such value. */
uint64_t field_ref_fingerprint(const struct field_ref *ref, const struct record *record);

/* Adds the value, unless the event has none. */
bool field_ref_render(const struct field_ref *ref, const struct record *record, bool as_json,
		      struct text *out);

#endif
