/* Captures: the values that a notification carries, as MessagePack. */
#include <errno.h>
#include <stdlib.h>

#include "common/filter/trail.h"
#include "liblttng-ust/filter/filter.h"
#include "liblttng-ust/filter/source.h"

enum tag {
	TAG_MAP_OF_2 = 0x82,
	TAG_MAP_OF_4 = 0x84,
	TAG_SHORT_ARRAY = 0x90,  /* plus a count below 16 */
	TAG_SHORT_STRING = 0xa0, /* plus a length below 32 */
	TAG_NIL = 0xc0,
	TAG_BYTES = 0xc5,
	TAG_DOUBLE = 0xcb,
	TAG_UNSIGNED = 0xcc, /* plus log2 of the size */
	TAG_SIGNED = 0xd0,   /* likewise */
	TAG_STRING = 0xda,
	TAG_ARRAY = 0xdc,
};

struct capture {
	struct source source;
	bool takes_blobs;
};

/* Each function that writes returns false if there is no room. */
struct packer {
	unsigned char *at;
	unsigned char *end;
};

static bool pack_tagged(struct packer *packer, unsigned int tag, uint64_t bits, unsigned int size)
{
	if ((size_t)(packer->end - packer->at) <= size)
		return false;
	*packer->at++ = (unsigned char)tag;
	while (size--)
		*packer->at++ = (unsigned char)(bits >> (8 * size));
	return true;
}

static bool pack_integer(struct packer *packer, int64_t integer, bool is_signed)
{
	const bool negative = is_signed && integer < 0;
	const uint64_t bits = (uint64_t)integer, significant = negative ? ~bits << 1 : bits;
	unsigned int order = 0;

	if (negative ? integer >= -32 : bits < 128)
		return pack_tagged(packer, bits & 0xff, 0, 0);
	while (order < 3 && significant >> (8 << order))
		order++;
	return pack_tagged(packer, (negative ? TAG_SIGNED : TAG_UNSIGNED) + order, bits,
			   1 << order);
}

static bool pack_string(struct packer *packer, const char *text, size_t length)
{
	if (length > UINT16_MAX ||
	    !(length < 32 ? pack_tagged(packer, TAG_SHORT_STRING + length, 0, 0)
			  : pack_tagged(packer, TAG_STRING, length, 2)) ||
	    (size_t)(packer->end - packer->at) < length)
		return false;
	packer->at = mempcpy(packer->at, text, length);
	return true;
}

static bool pack_word(struct packer *packer, const char *word)
{
	return pack_string(packer, word, strlen(word));
}

static bool pack_array_header(struct packer *packer, uint64_t count)
{
	return count < 16 ? pack_tagged(packer, TAG_SHORT_ARRAY + count, 0, 0)
			  : count <= UINT16_MAX && pack_tagged(packer, TAG_ARRAY, count, 2);
}

static bool pack_elements(struct packer *packer, const struct source *source,
			  const struct payload *payload)
{
	const struct lttng_ust_schema_field *type = &source->type;
	struct walk walk;
	uint64_t count;

	if (!source_locate(source, payload, &walk) || !walk_enter(&walk, type, &count) ||
	    !pack_array_header(packer, count))
		return false;
	for (; count; count--) {
		const unsigned char *element = walk.at;

		if (!walk_advance(&walk, 1, type->size) ||
		    !pack_integer(packer, read_integer(element, type),
				  type->flags & LTTNG_UST_FLAG_SIGNED))
			return false;
	}
	return true;
}

static bool pack_blob(struct packer *packer, const struct source *source,
		      const struct payload *payload)
{
	const unsigned char *bytes;
	struct walk walk;
	uint64_t size;

	if (!source_locate(source, payload, &walk) || !walk_enter(&walk, &source->type, &size))
		return false;
	bytes = walk.at;
	if (!(walk_advance(&walk, size, 1) && pack_tagged(packer, TAG_MAP_OF_4, 0, 0) &&
	      pack_word(packer, "type") && pack_word(packer, "blob") &&
	      pack_word(packer, "media-type") &&
	      pack_word(packer, field_media_type(&source->type)) &&
	      pack_word(packer, "total-length") && pack_integer(packer, (int64_t)size, false) &&
	      pack_word(packer, "chunks") && pack_array_header(packer, 1) &&
	      pack_tagged(packer, TAG_BYTES, size, 2) &&
	      size <= (size_t)(packer->end - packer->at)))
		return false;
	packer->at = mempcpy(packer->at, bytes, size);
	return true;
}

static bool pack_source(struct packer *packer, const struct capture *capture,
			const struct payload *payload)
{
	const struct source *source = &capture->source;
	const struct lttng_ust_schema_field *type = &source->type;
	struct value value;

	if (field_is_blob(type) && capture->takes_blobs)
		return pack_blob(packer, source, payload);
	if (value_type_of(type) == VALUE_COMPOUND || field_is_blob(type))
		return pack_elements(packer, source, payload);
	if (!source_load(source, payload, &value))
		return false;
	if (value.type == VALUE_STRING)
		return pack_string(packer, value.text, value.length);
	if (value.type == VALUE_DOUBLE)
		return pack_tagged(packer, TAG_DOUBLE, (uint64_t)value.integer, sizeof(double));
	if (type->kind == LTTNG_UST_KIND_ENUM &&
	    !(pack_tagged(packer, TAG_MAP_OF_2, 0, 0) && pack_word(packer, "type") &&
	      pack_word(packer, "enum") && pack_word(packer, "value")))
		return false;
	return pack_integer(packer, value.integer,
			    type->flags & LTTNG_UST_FLAG_SIGNED ||
				    type->kind == LTTNG_UST_KIND_DYNAMIC);
}

size_t capture_encode(struct capture *const *captures, size_t count, const struct payload *payload,
		      unsigned char *out, size_t room)
{
	/* Keeps a byte back for each capture still to come, which is enough for nil. */
	struct packer packer = {out, out + room - count};

	pack_array_header(&packer, count);
	for (size_t i = 0; i < count; i++) {
		unsigned char *start = packer.at;

		packer.end++;
		if (!captures[i] || !pack_source(&packer, captures[i], payload)) {
			*start = TAG_NIL;
			packer.at = start + 1;
		}
	}
	return (size_t)(packer.at - out);
}

static int link_capture(struct capture *capture, const struct bytecode *code,
			const struct lttng_ust_schema_event *schema)
{
	struct expression expression;
	int error = expression_decode(&expression, code->data, code->length, code->reloc_offset);

	if (!error && (expression.node_count != 1 || expression.path_count != 1))
		error = -EINVAL;
	if (!error)
		error = source_init(&capture->source, expression.paths, schema);
	if (!error && !capture->source.context && field_has_members(&capture->source.type))
		error = -EINVAL;
	expression_fini(&expression);
	capture->takes_blobs = code->takes_blobs;
	return error;
}

int capture_link(const struct bytecode *code, const struct lttng_ust_schema_event *schema,
		 struct capture **capture)
{
	struct capture *linked = calloc(1, sizeof(*linked));
	int error = linked ? link_capture(linked, code, schema) : -ENOMEM;

	if (error)
		capture_destroy(linked);
	*capture = error ? NULL : linked;
	return error;
}

void capture_destroy(struct capture *capture)
{
	if (capture)
		source_fini(&capture->source);
	free(capture);
}
