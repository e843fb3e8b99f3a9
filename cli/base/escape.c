/* Keeping a trace's strings mere text, wherever they go. */
#include "cli/base/text.h"

#include <sys/param.h>

#include "common/base/compiler.h"
#include "common/base/utf8.h"

/* Besides the two classic sets: line separators, and what reverses the direction of text. */
static bool is_control(uint32_t code)
{
	return code < ' ' || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
	       (code >= 0x2066 && code <= 0x2069);
}

static void add_control(struct text *text, uint32_t code, enum escaping how)
{
	if (code == '\n' || code == '\t' || code == '\r')
		text_add(text, code == '\n' ? "\\n" : code == '\t' ? "\\t" : "\\r");
	else if (code < 0x80 && how != ESCAPE_JSON)
		text_printf(text, "\\x%02x", code);
	else
		text_printf(text, "\\u%04x", code);
}

static bool is_csv(enum escaping how)
{
	return how == ESCAPE_CSV || how == ESCAPE_CSV_AGAIN;
}

static bool is_quoted(enum escaping how)
{
	return how != ESCAPE_BARE && how != ESCAPE_XML;
}

static bool is_markup(char byte)
{
	return byte == '<' || byte == '>' || byte == '&' || byte == '"' || byte == '\'';
}

/* Returns the bytes that it took. */
static NOINLINE size_t add_special(struct text *text, const char *bytes, size_t available,
				   enum escaping how)
{
	uint32_t code;
	size_t length = utf8_decode((const unsigned char *)bytes, available, &code);

	if (!length) {
		if (how == ESCAPE_JSON)
			text_add(text, "\\ufffd");
		else
			text_printf(text, "\\x%02x", (unsigned char)*bytes);
		return 1;
	}
	if (how == ESCAPE_XML && is_markup(*bytes)) {
		text_printf(text, "&#%u;", code);
		return 1;
	}
	/* XML has no way to write these two. */
	if (is_control(code) || (how == ESCAPE_XML && (code == 0xfffe || code == 0xffff))) {
		add_control(text, code, how);
		return length;
	}
	if (is_csv(how) && code == '"')
		text_add(text, "\"");
	else if (is_quoted(how) && how != ESCAPE_CSV_AGAIN && code < 0x80)
		text_add(text, "\\");
	text_add_bytes(text, bytes, length);
	return length;
}

/* Some spreadsheets trim a cell before they look at it. A string that looks like one that was
 * made harmless gets an apostrophe too, to stay unlike it. */
static bool looks_like_formula(const char *bytes, size_t count)
{
	for (; count && (*bytes == ' ' || *bytes == '\''); count--)
		bytes++;
	return count && *bytes && strchr("=+-@", *bytes);
}

/* Whether some of eight bytes may be special. */
static inline bool has_special(uint64_t bytes)
{
	const uint64_t each = UINT64_C(0x0101010101010101);

	return (bytes | (bytes + each) | (bytes - ' ' * each) | ((bytes ^ '"' * each) - each) |
		((bytes ^ '\\' * each) - each)) &
	       0x80 * each;
}

/* How many of the first bytes stand for themselves. */
static inline size_t count_ordinary(const char *bytes, size_t count, enum escaping how)
{
	size_t taken = 0;

	while (count >= sizeof(uint64_t) && how != ESCAPE_XML) {
		const size_t off = MIN(taken, count - sizeof(uint64_t));
		uint64_t word;

		memcpy(&word, bytes + off, sizeof(word));
		if (has_special(word))
			break;
		taken = off + sizeof(word);
		if (taken == count)
			return taken;
	}
	while (taken < count && bytes[taken] >= ' ' && bytes[taken] <= '~' && bytes[taken] != '"' &&
	       bytes[taken] != '\\' && (how != ESCAPE_XML || !is_markup(bytes[taken])))
		taken++;
	return taken;
}

void text_add_escaped_bytes(struct text *text, const char *bytes, size_t count, enum escaping how)
{
	if (is_quoted(how))
		text_add(text, "\"");
	if (is_csv(how) && looks_like_formula(bytes, count))
		text_add(text, "'");
	while (count) {
		size_t taken = count_ordinary(bytes, count, how);

		text_add_bytes(text, bytes, taken);
		if (taken < count)
			taken += add_special(text, bytes + taken, count - taken, how);
		bytes += taken;
		count -= taken;
	}
	if (is_quoted(how))
		text_add(text, "\"");
}

void text_add_escaped(struct text *text, const char *string, enum escaping how)
{
	text_add_escaped_bytes(text, string, strlen(string), how);
}
