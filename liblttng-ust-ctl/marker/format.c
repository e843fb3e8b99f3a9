/* The public face of marker formats. */
#include <errno.h>
#include <stdlib.h>

#include <lttng/ust-ctl-marker.h>

#include "common/marker/uri.h"
#include "liblttng-ust-ctl/marker/apply.h"

struct lttng_ust_ctl_marker_format {
	struct marker_format parsed;
};

int lttng_ust_ctl_marker_format_parse(const char *text, struct lttng_ust_ctl_marker_format **format,
				      const char **reason)
{
	struct lttng_ust_ctl_marker_format *created = malloc(sizeof(*created));
	int result;

	*reason = "out of memory";
	if (!created)
		return -ENOMEM;
	result = marker_format_init(&created->parsed, text, reason);
	if (result)
		free(created);
	else
		*format = created;
	return result;
}

int lttng_ust_ctl_marker_format_from_uri(const char *uri,
					 struct lttng_ust_ctl_marker_format **format,
					 const char **reason)
{
	char *text;
	int result = marker_uri_decode(uri, &text);

	if (result) {
		*reason = result == -ENOMEM ? "out of memory" : "its URI is no encoded format";
		return result;
	}
	result = lttng_ust_ctl_marker_format_parse(text, format, reason);
	free(text);
	return result;
}

void lttng_ust_ctl_marker_format_destroy(struct lttng_ust_ctl_marker_format *format)
{
	if (format)
		marker_format_fini(&format->parsed);
	free(format);
}

const char *lttng_ust_ctl_marker_format_text(const struct lttng_ust_ctl_marker_format *format)
{
	return format->parsed.text;
}

const struct lttng_ust_schema_field *
lttng_ust_ctl_marker_format_fields(const struct lttng_ust_ctl_marker_format *format,
				   uint32_t *count)
{
	*count = format->parsed.field_count;
	return format->parsed.fields;
}

size_t lttng_ust_ctl_marker_format_apply(const struct lttng_ust_ctl_marker_format *format,
					 const union lttng_ust_value *values, char *buffer,
					 size_t size)
{
	return marker_apply(&format->parsed, values, buffer, size);
}
