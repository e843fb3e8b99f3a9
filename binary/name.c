#include "binary/name.h"

#include <libiberty/demangle.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "binary/spec.h"
#include "common/base/array.h"

static void cut(char *from, const char *to)
{
	memmove(from, to, strlen(to) + 1);
}

void probe_erase(char *text, const char *part)
{
	while ((text = strstr(text, part)))
		cut(text, text + strlen(part));
}

const char *probe_skip_brackets(const char *at)
{
	unsigned depth = 0;

	do {
		at += at[0] == '-' && at[1] == '>';
		if (strchr("<(", *at))
			depth++;
		else if (strchr(">)", *at) && at[-1] != '-')
			depth--;
	} while (*++at && depth);
	return at;
}

/* A compiler numbers its suffixes. Rust's symbols have dots of their own. */
static char *find_suffix(const char *name, const char *suffix)
{
	char *found = (char *)strstr(name, suffix);

	return found && strspn(found + strlen(suffix), PROBE_DIGITS) ? found : NULL;
}

static void drop_renamings(char *symbol)
{
	static const char *const suffixes[] = {".llvm.", ".lto_priv.", ".__uniq."};

	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++) {
		for (char *found; (found = find_suffix(symbol, suffixes[i]));) {
			const char *number = found + strlen(suffixes[i]);

			cut(found, number + strspn(number, PROBE_DIGITS));
		}
	}
}

/* Finds a word between the brackets at `at`, and outside any inner ones. */
static char *find_inside(const char *at, const char *word)
{
	const char *end = probe_skip_brackets(at);

	for (at++; at < end; at = strchr("<(", *at) ? probe_skip_brackets(at) : at + 1) {
		if (!strncmp(at, word, strlen(word)))
			return (char *)at;
	}
	return NULL;
}

/* Makes "...<...TYPE...>::f" into "TYPE::f". */
static void keep_type(char *name, char *open, const char *type, char *type_end)
{
	const char *rest = probe_skip_brackets(open);

	if (!*rest)
		return;
	cut(type_end ?: (char *)rest - 1, rest);
	cut(name, type);
}

/* The newer mangling writes a method as <Type>::f, and the older one as Type::f. */
static char *demangle_rust(const char *symbol)
{
	char *name = rust_demangle(symbol, DMGL_NO_OPTS);

	if (name && *name == '<' && !find_inside(name, " as "))
		keep_type(name, name, name + 1, NULL);
	return name;
}

static char *demangle_cxx(const char *symbol, int options)
{
	char *name = strncmp(symbol, "_Z", 2) ? NULL : cplus_demangle_v3(symbol, options);

	for (char *tag, *end; name && (tag = strstr(name, "[abi:")) && (end = strchr(tag, ']'));)
		cut(tag, end + 1);
	return name;
}

char *probe_demangle(const char *symbol)
{
	char *core, *name, *whole;

	if (strncmp(symbol, "_Z", 2) != 0 && strncmp(symbol, "_R", 2) != 0 && !strchr(symbol, '.'))
		return NULL;
	core = strdup(symbol);
	if (!core)
		return NULL;
	drop_renamings(core);
	whole = demangle_rust(core);
	name = whole ? NULL : demangle_cxx(core, DMGL_NO_OPTS);
	if (name && asprintf(&whole, "%s%s", name, strchrnul(core, '.')) < 0)
		whole = NULL;
	free(name);
	if (!whole && strcmp(core, symbol) != 0)
		return core;
	free(core);
	return whole;
}

size_t probe_original_length(const char *name)
{
	static const char *const suffixes[] = {".isra.", ".constprop.", ".specialized."};
	size_t length = strlen(name);

	for (size_t i = 0; i < ARRAY_SIZE(suffixes) && !find_suffix(name, ".part."); i++) {
		const char *found = find_suffix(name, suffixes[i]);

		if (found && (size_t)(found - name) < length)
			length = found - name;
	}
	return length;
}

/* Rust's "<Type as Trait>::f" and "module::<impl Trait for Type>::f" are both Type::f. */
static void drop_trait(char *name)
{
	char *impl = strstr(name, "::<impl "), *type;

	if (*name == '<') {
		keep_type(name, name, name + 1, find_inside(name, " as "));
	} else if (impl) {
		type = find_inside(impl + 2, " for ");
		keep_type(name, impl + 2, type ? type + strlen(" for ") : impl + strlen("::<impl "),
			  NULL);
	}
}

static void drop_instance(char *name)
{
	for (char *at = name; *at;) {
		const size_t lead = !strncmp(at, "::<", 3) ? 2 : !strncmp(at, " <", 2);

		if (!strncmp(at, "operator", strlen("operator")))
			at += strlen("operator") + strspn(at + strlen("operator"), "<>=-");
		else if (at[lead] == '<')
			cut(at, probe_skip_brackets(at + lead));
		else
			at++;
	}
}

char *probe_plain_name(const char *name)
{
	static const char *const unwritten[] = {"(anonymous namespace)::", "__cxx11::", "__1::"};
	char *plain = strndup(name, probe_original_length(name));

	if (!plain)
		return NULL;
	drop_trait(plain);
	drop_instance(plain);
	for (size_t i = 0; i < ARRAY_SIZE(unwritten); i++)
		probe_erase(plain, unwritten[i]);
	return plain;
}

char *probe_parameters(const char *symbol)
{
	char *core = strndup(symbol, strcspn(symbol, "."));
	char *rust = core ? rust_demangle(symbol, DMGL_NO_OPTS) : NULL;
	char *text = core && !rust ? demangle_cxx(core, DMGL_PARAMS | DMGL_RET_DROP) : NULL;
	const char *at = text ? strrchr(text, ')') : NULL;

	for (unsigned depth = 0; at && at > text; at--) {
		depth += (*at == ')') - (*at == '(');
		if (!depth)
			break;
	}
	free(core);
	free(rust);
	if (!at) {
		free(text);
		return NULL;
	}
	cut(text, at);
	return text;
}

static bool is_word(char c)
{
	return c && strchr(PROBE_WORD, c);
}

bool probe_same_words(const char *left, const char *right)
{
	for (char last = 0;; last = *left++, right++) {
		const size_t left_gap = strspn(left, " "), right_gap = strspn(right, " ");

		left += left_gap;
		right += right_gap;
		if (*left != *right || (is_word(last) && is_word(*left) && !left_gap != !right_gap))
			return false;
		if (!*left)
			return true;
	}
}

int probe_compare_plainness(const char *left, const char *right)
{
	return (int)strspn(left, "_") - (int)strspn(right, "_")
		       ?: (int)strlen(left) - (int)strlen(right) ?: strcmp(left, right);
}
