#include "cli/record/contexts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/base/message.h"
#include "cli/base/text.h"
#include "cli/base/words.h"
#include "cli/record/counters.h"

#define PERF_PREFIX "perf:thread:"

bool contexts_have(const struct contexts *contexts, const char *field_name)
{
	for (size_t i = 0; i < contexts->count; i++) {
		if (!strcmp(contexts->fields[i].name, field_name))
			return true;
	}
	return false;
}

static bool append(struct contexts *contexts, struct wire_context request,
		   struct lttng_ust_schema_field field)
{
	if (contexts_have(contexts, field.name))
		return true;
	if (contexts->count == CHANNEL_MAX_CONTEXTS) {
		cli_message("more than %d contexts", CHANNEL_MAX_CONTEXTS);
		return false;
	}
	contexts->requests[contexts->count] = request;
	wire_copy_name(contexts->requests[contexts->count].name, field.name, WIRE_NAME_SIZE);
	field.name = contexts->requests[contexts->count].name;
	contexts->fields[contexts->count++] = field;
	return true;
}

static bool add_counter(struct contexts *contexts, const char *name, const char *counter)
{
	struct wire_context request = {.is_perf = true};
	char field[WIRE_NAME_SIZE];

	snprintf(field, sizeof(field), PERF_PREFIX "%s", counter);
	context_name_to_field(field);
	return counter_find(name, counter, &request) &&
	       append(contexts, request, (struct lttng_ust_schema_field){.name = field, .size = 8});
}

static bool add_application(struct contexts *contexts, const char *provider)
{
	const char *colon = strchr(provider, ':');
	char name[WIRE_NAME_SIZE];

	snprintf(name, sizeof(name), CONTEXT_APP_PREFIX "%s", provider);
	if (!colon || colon == provider || !colon[1] || strchr(colon + 1, ':') ||
	    !context_is_app_name(name)) {
		cli_message("context '%s' is not $app.PROVIDER:NAME, of letters, digits, _ and .",
			    name);
		return false;
	}
	return append(
		contexts, (struct wire_context){0},
		(struct lttng_ust_schema_field){.name = name, .kind = LTTNG_UST_KIND_DYNAMIC});
}

bool contexts_add(struct contexts *contexts, const char *name)
{
	const char *counter = after_prefix(name, PERF_PREFIX) ?: after_prefix(name, "perf:");
	const char *provider = after_prefix(name, CONTEXT_APP_PREFIX);
	struct suggestion suggestion = {.typed = name};

	if (strlen(name) > 200) {
		cli_message("a context's name is longer than 200 bytes");
		return false;
	}
	if (counter)
		return add_counter(contexts, name, counter);
	if (provider)
		return add_application(contexts, provider);
	for (enum context_id id = 0; id < CONTEXT_COUNT; id++) {
		/* Every packet carries the CPU. */
		if (!strcasecmp(name, context_fields[id].name))
			return id == CONTEXT_CPU_ID ||
			       append(contexts, (struct wire_context){0}, context_fields[id]);
		suggestion_offer(&suggestion, context_fields[id].name);
	}
	if (suggestion.best)
		cli_message("no context '%s'; did you mean '%s'?", name, suggestion.best);
	else
		cli_message("no context '%s'; `lttng-ust record --help` lists them", name);
	return false;
}

char *contexts_describe(void)
{
	struct text names = {0};

	text_add(&names, "these contexts, or none:");
	for (enum context_id id = 0; id < CONTEXT_COUNT; id++)
		text_printf(&names, "%s%s", id % 6 ? " " : "\n", context_fields[id].name);
	text_add(&names, "\n" PERF_PREFIX "COUNTER " CONTEXT_APP_PREFIX "PROVIDER:NAME");
	text_string(&names);
	return names.bytes;
}

bool contexts_agree(const struct contexts *contexts, const struct lttng_ust_schema_field *fields,
		    size_t count)
{
	if (count != contexts->count)
		return false;
	for (size_t i = 0; i < count; i++) {
		const struct lttng_ust_schema_field *ours = &contexts->fields[i];

		if (fields[i].kind != ours->kind ||
		    (ours->kind != LTTNG_UST_KIND_DYNAMIC && fields[i].size != ours->size) ||
		    (ours->kind == LTTNG_UST_KIND_ARRAY && fields[i].count != ours->count))
			return false;
	}
	return true;
}
