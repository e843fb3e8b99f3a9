#include "cli/record/condition.h"

#include <ctype.h>

#include "cli/analysis/field.h"
#include "cli/base/message.h"
#include "cli/base/moment.h"

#define SPACES " \t\r\n"

static char *trimmed(const char *text, size_t length)
{
	for (; length && isspace((unsigned char)*text); length--)
		text++;
	while (length && isspace((unsigned char)text[length - 1]))
		length--;
	return must(strndup(text, length));
}

static bool refuse(const char *text)
{
	cli_message("--trigger takes 'SPAN > TIME', 'EVENT' or 'EVENT if FILTER', such as 'app:job "
		    "> 200ms' or 'app:reply if status >= 500', but not '%s'",
		    text);
	return false;
}

/* One word, or several with commas between them. */
static bool is_span_name(const char *name)
{
	for (const char *at = name + strcspn(name, SPACES); *at; at += strcspn(at, SPACES)) {
		const char before = at[-1];

		at += strspn(at, SPACES);
		if (before != ',' && *at != ',')
			return false;
	}
	return *name && !strchr(name, '(');
}

static bool parse_span(struct condition *condition, const char *sign)
{
	const bool may_equal = sign[1] == '=';
	char *time = trimmed(sign + 1 + may_equal, strlen(sign + 1 + may_equal));
	const bool is_valid = duration_parse(time, &condition->least_ns);
	size_t comma_count = 0;

	free(time);
	for (const char *at = condition->name; *at; at++)
		comma_count += *at == ',';
	condition->is_span = true;
	condition->least_ns += !may_equal && condition->least_ns < INT64_MAX;
	return (is_valid && comma_count <= 2) || refuse(condition->text);
}

static bool parse_event(struct condition *condition)
{
	static const char *const links[] = {"if", "when", "where"};
	const char *name = condition->text + strspn(condition->text, SPACES);
	const size_t length = strcspn(name, SPACES "(<=,");
	const char *rest = name + length + strspn(name + length, SPACES);

	condition->name = must(strndup(name, length));
	if (!length || (*rest && strchr("<=,", *rest)))
		return refuse(condition->text);
	if (!*rest)
		return true;
	for (size_t i = 0; i < ARRAY_SIZE(links); i++) {
		const char *after = after_prefix(rest, links[i]);

		if (after && strchr(SPACES "(", *after)) {
			rest = after + strspn(after, SPACES);
			break;
		}
	}
	condition->filter = *rest ? expression_compile("--trigger", rest) : NULL;
	return *rest ? condition->filter != NULL : refuse(condition->text);
}

bool condition_parse(struct condition *condition, const char *text)
{
	const char *sign = strrchr(text, '>');

	*condition =
		(struct condition){.text = text, .name = sign ? trimmed(text, sign - text) : NULL};
	if (sign && (!*condition->name || is_span_name(condition->name)))
		return *condition->name ? parse_span(condition, sign) : refuse(text);
	free(condition->name);
	return parse_event(condition);
}
