/*
 * Filter and capture bytecode, on a payload that need not suit its schema. An input is the length
 * of the code and that of its table, a byte each, then those two, then the payload.
 *
 * Sources: tests/unit/filter/fixture.c liblttng-ust/filter/link.c liblttng-ust/filter/run.c
 * Sources: liblttng-ust/filter/source.c liblttng-ust-ctl/filter/compile.c
 * Sources: liblttng-ust-ctl/filter/filter.c liblttng-ust-ctl/filter/token.c
 * Sources: liblttng-ust/filter/capture.c liblttng-ust/emit/reshape.c
 */
#include <assert.h>
#include <stdlib.h>

#include "common/schema/flatten.h"
#include "common/schema/layout.h"
#include "liblttng-ust/emit/failure.h"
#include "liblttng-ust/emit/reshape.h"
#include "tests/unit/filter/fixture.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void run_code(const struct bytecode *code, const struct payload *payload)
{
	struct capture *captures[2] = {NULL, NULL};
	struct filter *filter;
	unsigned char out[40];

	if (!filter_link(code, fixture_schema, &filter)) {
		filter_accepts(filter, payload);
		filter_destroy(filter);
	}
	if (!capture_link(code, fixture_schema, &captures[0])) {
		size_t size = capture_encode(captures, 2, payload, out, sizeof(out));

		assert(size <= sizeof(out) && out[size - 1] == 0xc0);
		capture_destroy(captures[0]);
	}
}

/* Whatever is not lost must have exactly the layout that the flat schema declares. */
static void flatten(const struct payload *payload)
{
	static struct lttng_ust_schema_event *flat;
	struct walk walk = {.at = fixture_stage};
	struct lttng_ust_stage stage = {0};

	if (!flat && flat_schema_create(fixture_schema, &flat))
		abort();
	walk.end = payload_reshape(fixture_schema, payload, true, true, &stage, fixture_stage);
	if (!walk.end || stage.flags & STAGE_FAILED)
		return;
	for (uint32_t i = 0; i < flat->field_count; i++) {
		if (!walk_skip_field(&walk, &flat->fields[i]))
			abort();
	}
	assert(walk.at == walk.end);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct payload payload;
	struct bytecode *code;
	uint32_t length;

	if (size < 2 || size - 2 < (length = data[0] + data[1]))
		return 0;
	code = bytecode_from_bytes(data + 2, length, data[0]);
	payload = payload_copy(data + 2 + length, size - 2 - length);
	fixture_app_value = size % 2 ? (struct context_value){DYNAMIC_STRING, .string = "ab"}
				     : (struct context_value){DYNAMIC_DOUBLE, .d = 1.5};
	run_code(code, &payload);
	flatten(&payload);
	payload_free(&payload);
	free(code);
	return 0;
}
