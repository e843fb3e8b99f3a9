/*
 * Filter and capture bytecode, on a payload that need not suit its schema. An input is the length
 * of the code and that of its table, a byte each, then those two, then the payload.
 *
 * Sources: common/filter/check.c common/filter/decode.c common/filter/evaluate.c
 * Sources: common/filter/trail.c common/schema.c tests/unit/filter/fixture.c
 * Sources: liblttng-ust/filter/link.c liblttng-ust/filter/run.c liblttng-ust/filter/source.c
 * Sources: liblttng-ust/payload/layout.c liblttng-ust-ctl/filter/compile.c
 * Sources: liblttng-ust-ctl/filter/filter.c liblttng-ust-ctl/filter/token.c
 * Sources: liblttng-ust/filter/capture.c liblttng-ust/payload/flat-schema.c
 * Sources: liblttng-ust/payload/reshape.c
 */
#include <assert.h>
#include <stdlib.h>

#include "liblttng-ust/payload/layout.h"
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
	struct reader reader = {.at = fixture_stage};

	if (!flat && flat_schema_create(fixture_schema, &flat))
		abort();
	reader.end = payload_reshape(fixture_schema, payload, true, true, NULL, fixture_stage);
	if (!reader.end)
		return;
	for (uint32_t i = 0; i < flat->field_count; i++) {
		if (!reader_skip_field(&reader, &flat->fields[i]))
			abort();
	}
	assert(reader.at == reader.end);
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
	fixture_app_value = size % 2 ? (struct context_value){CONTEXT_STRING, .string = "ab"}
				     : (struct context_value){CONTEXT_DOUBLE, .d = 1.5};
	run_code(code, &payload);
	flatten(&payload);
	payload_free(&payload);
	free(code);
	return 0;
}
