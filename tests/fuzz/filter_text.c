/*
 * The text of a filter. The tracer must link exactly what the control library finds suitable.
 *
 * Sources: tests/unit/filter/fixture.c liblttng-ust/filter/link.c liblttng-ust/filter/run.c
 * Sources: liblttng-ust/filter/source.c liblttng-ust-ctl/filter/compile.c
 * Sources: liblttng-ust-ctl/filter/filter.c liblttng-ust-ctl/filter/token.c
 */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "tests/unit/filter/fixture.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void look_up(void *data, const struct lttng_ust_ctl_filter_path *path,
		    struct lttng_ust_ctl_filter_value *value)
{
	(void)data;
	*value = (struct lttng_ust_ctl_filter_value){1 + strlen(path->text) % 4, 3, 0.5, path->text,
						     strlen(path->text)};
}

static void use(const struct lttng_ust_ctl_filter *compiled, bool has_contexts)
{
	static const unsigned char zeros[512];
	const struct payload payload = {zeros, zeros + sizeof(zeros)};
	struct bytecode *code = bytecode_from_filter(compiled);
	struct lttng_ust_ctl_filter_error error;
	const bool suits = !lttng_ust_ctl_filter_check(compiled, fixture_schema, &error);
	struct filter *filter;
	const bool links = !filter_link(code, fixture_schema, &filter);

	/* The fixture has only some of the contexts. */
	assert(links == suits || (has_contexts && suits));
	if (links)
		filter_accepts(filter, &payload);
	lttng_ust_ctl_filter_evaluate(compiled, look_up, NULL);
	filter_destroy(filter);
	free(code);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = strndup((const char *)data, size);
	struct lttng_ust_ctl_filter_error error;
	struct lttng_ust_ctl_filter *compiled;

	if (lttng_ust_ctl_filter_compile(text, &compiled, &error))
		assert(error.column >= 1 && error.column <= size + 1 &&
		       strcmp(error.cause, "there is not enough memory") != 0);
	else
		use(compiled, strchr(text, '$'));
	lttng_ust_ctl_filter_destroy(compiled);
	free(text);
	return 0;
}
