/* Adding to a piece of TSDL, the language of CTF metadata. */
#ifndef LIBLTTNG_UST_CTL_METADATA_TEXT_H
#define LIBLTTNG_UST_CTL_METADATA_TEXT_H

#include "common/base/buffer.h"

void tsdl_add(struct buffer *text, const char *words);
void tsdl_printf(struct buffer *text, const char *format, ...)
	__attribute__((format(printf, 2, 3)));
void tsdl_indent(struct buffer *text, unsigned int depth);

/* Adds any bytes as a string literal that stays on one line. */
void tsdl_quote(struct buffer *text, const char *bytes);

/* Adds the line `key = "value";` of a top-level block, unless the value is NULL. */
void tsdl_attribute(struct buffer *text, const char *key, const char *value);

/* Appends `part` and frees it. */
void tsdl_take(struct buffer *text, struct buffer *part);

#endif
