/* A growing piece of TSDL, the language of CTF metadata. */
#ifndef LIBLTTNG_UST_CTL_METADATA_TEXT_H
#define LIBLTTNG_UST_CTL_METADATA_TEXT_H

#include <stdbool.h>
#include <stddef.h>

/* Starts as zeros. Once memory has run out, `failed` stays set and nothing is added. */
struct tsdl {
	char *data; /* ends with a NUL, or is NULL */
	size_t size;
	size_t capacity;
	bool failed;
};

void tsdl_add(struct tsdl *text, const char *words);
void tsdl_printf(struct tsdl *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void tsdl_indent(struct tsdl *text, unsigned int depth);

/* Adds any bytes as a string literal that stays on one line. */
void tsdl_quote(struct tsdl *text, const char *bytes);

/* Adds the line `key = "value";` of a top-level block, unless the value is NULL. */
void tsdl_attribute(struct tsdl *text, const char *key, const char *value);

/* Appends `part` and frees it. */
void tsdl_take(struct tsdl *text, struct tsdl *part);

bool tsdl_is_word_character(char c);

/* Whether a name can be written as it is: an identifier, and no keyword. */
bool tsdl_is_free_word(const char *name);

#endif
