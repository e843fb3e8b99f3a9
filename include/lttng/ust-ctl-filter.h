/*
 * Filter expressions: compiling, checking and evaluating. See lttng_ust_ctl_filter_compile(3).
 *
 * Contract: exported symbols of liblttng-ust-ctl. A compiled filter never changes, so any number
 * of threads may use it at once.
 */
#ifndef LTTNG_UST_CTL_FILTER_H
#define LTTNG_UST_CTL_FILTER_H

#include <lttng/ust-filter-path.h>

#ifdef __cplusplus
extern "C" {
#endif

struct lttng_ust_ctl_filter;

struct lttng_ust_ctl_filter_error {
	size_t column;   /* in bytes, from 1 */
	char cause[400]; /* printable ASCII, with no full stop */
};

enum lttng_ust_ctl_filter_type {
	/* Events of this type have no such value: the filter rejects, whichever branch it is on. */
	LTTNG_UST_CTL_FILTER_UNKNOWN,
	/* This one event lacks it, as past a sequence's end: the filter rejects if it gets there.
	 */
	LTTNG_UST_CTL_FILTER_ABSENT,
	LTTNG_UST_CTL_FILTER_INTEGER, /* enums too; an unsigned one gives its bits */
	LTTNG_UST_CTL_FILTER_DOUBLE,
	LTTNG_UST_CTL_FILTER_STRING
};

struct lttng_ust_ctl_filter_value {
	enum lttng_ust_ctl_filter_type type;
	int64_t integer;
	double real;
	const char *string; /* ends at a NUL or after `length` bytes; must outlive the evaluation */
	size_t length;
};

/* `value` comes in zeroed, which is LTTNG_UST_CTL_FILTER_UNKNOWN. */
typedef void (*lttng_ust_ctl_filter_lookup)(void *data,
					    const struct lttng_ust_ctl_filter_path *path,
					    struct lttng_ust_ctl_filter_value *value);

#pragma GCC visibility push(default)

/* Returns 0, -ENOMEM, or -EINVAL with `error` filled in. */
int lttng_ust_ctl_filter_compile(const char *text, struct lttng_ust_ctl_filter **filter,
				 struct lttng_ust_ctl_filter_error *error)
	__attribute__((__warn_unused_result__));

/* Accepts NULL. */
void lttng_ust_ctl_filter_destroy(struct lttng_ust_ctl_filter *filter);

/* The `data`, `len` and `reloc_offset` of a struct lttng_ust_abi_filter_bytecode. */
const unsigned char *lttng_ust_ctl_filter_bytecode(const struct lttng_ust_ctl_filter *filter,
						   uint32_t *length, uint32_t *reloc_offset);

/* The array of paths, in the order of the text. */
const struct lttng_ust_ctl_filter_path *
lttng_ust_ctl_filter_paths(const struct lttng_ust_ctl_filter *filter, size_t *count);

/* Nonzero if the event has this payload path, or if the tracer knows this context. */
int lttng_ust_ctl_filter_path_exists(const struct lttng_ust_ctl_filter_path *path,
				     const struct lttng_ust_schema_event *schema);

/*
 * Returns 0 if the filter can accept events of this type. Otherwise fills in `error` and returns
 * -ENOENT for a path that does not exist, or -EINVAL for a mismatch such as a string compared
 * with a number.
 */
int lttng_ust_ctl_filter_check(const struct lttng_ust_ctl_filter *filter,
			       const struct lttng_ust_schema_event *schema,
			       struct lttng_ust_ctl_filter_error *error);

/* Nonzero if the filter accepts. Calls `lookup` at most once for each of the paths. */
int lttng_ust_ctl_filter_evaluate(const struct lttng_ust_ctl_filter *filter,
				  lttng_ust_ctl_filter_lookup lookup, void *data);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
