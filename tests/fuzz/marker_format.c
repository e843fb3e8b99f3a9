/*
 * A marker's format, up to the first NUL, then the bytes of its values. A format that parses must
 * give a valid schema, survive its URI, and apply to any values.
 *
 * Sources: liblttng-ust-ctl/marker/apply.c
 */
#include <stdlib.h>
#include <string.h>

#include "common/marker/uri.h"
#include "common/schema/schema.h"
#include "liblttng-ust-ctl/marker/apply.h"

static void apply(const struct marker_format *format, const uint8_t *data, size_t size)
{
	static const size_t long_double_sizes[] = {8, 10, 16, 3};
	union lttng_ust_value values[MARKER_MAX_FIELDS];
	uint8_t bytes[MARKER_MAX_FIELDS][16] = {0};
	char buffer[100];

	memcpy(bytes, data, size < sizeof(bytes) ? size : sizeof(bytes));
	for (uint32_t i = 0; i < format->field_count; i++) {
		memcpy(&values[i].u, bytes[i], sizeof(values[i].u));
		if (format->fields[i].kind == LTTNG_UST_KIND_STRING) {
			values[i].string = format->text;
		} else if (format->fields[i].kind == LTTNG_UST_KIND_ARRAY ||
			   format->fields[i].kind == LTTNG_UST_KIND_SEQUENCE) {
			values[i].elements.data = bytes[i];
			values[i].elements.count = long_double_sizes[bytes[i][0] % 4];
		}
	}
	if (marker_apply(format, values, buffer, sizeof(buffer)) < strlen(buffer))
		abort();
}

static void check(const struct marker_format *format)
{
	char *uri = marker_uri_encode(format->text), *back;
	const struct lttng_ust_schema_event schema = {"a:b", format->fields, format->field_count, 0,
						      uri};

	if (schema_check(&schema) || marker_uri_decode(uri, &back) ||
	    strcmp(back, format->text) != 0)
		abort();
	free(back);
	free(uri);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = strndup((const char *)data, size), *decoded;
	size_t length = strlen(text);
	struct marker_format format;
	const char *reason;

	if (!marker_uri_decode(text, &decoded))
		free(decoded);
	if (!marker_format_init(&format, text, &reason)) {
		check(&format);
		apply(&format, data + length, size - length);
		marker_format_fini(&format);
	}
	free(text);
	return 0;
}
