#include "cli/record/rules.h"

#include <string.h>

#include "common/schema/bookkeeping.h"
#include "liblttng-ust-ctl/core/call.h"

static const char *const bookkeeping[] = {STATEDUMP_PREFIX "*", LIBRARIES_PREFIX "*"};

struct sender {
	const struct options *options;
	int sock;
	int channel;
	int error; /* the first, which ends the sending */
};

/* A wildcard leaves the bookkeeping out, unless the pattern names it. */
static int send_exclusions(const struct sender *sender, int rule, const char *pattern)
{
	const struct words *chosen = &sender->options->exclusions;
	const bool names_ours = after_prefix(pattern, "lttng_ust_") || strstr(pattern, "statedump");
	struct buffer patterns = {0};

	for (size_t i = 0; i < chosen->count; i++)
		wire_put_text(&patterns, chosen->items[i]);
	for (size_t i = 0; !names_ours && strchr(pattern, '*') && i < ARRAY_SIZE(bookkeeping); i++)
		wire_put_text(&patterns, bookkeeping[i]);
	return patterns.size ? call_add_exclusions(sender->sock, rule, &patterns) : 0;
}

static int send_filter(const struct sender *sender, int rule)
{
	struct wire_bytecode head = {0};
	const unsigned char *code = lttng_ust_ctl_filter_bytecode(sender->options->filter,
								  &head.length, &head.reloc_offset);

	return call_add_code(sender->sock, WIRE_ADD_FILTER, 0, rule, head, code);
}

/* --loglevel and --filter narrow the user's own events only. */
static void send_rule(struct sender *sender, const char *pattern, bool is_narrowed)
{
	const struct options *options = sender->options;
	struct wire_rule body = {.syntax = WIRE_SYNTAX_COMMAND,
				 .levels = WIRE_LEVELS_UP_TO,
				 .loglevel = is_narrowed ? options->loglevel : -1};
	int rule;

	wire_copy_name(body.pattern, pattern, sizeof(body.pattern));
	rule = sender->error ?: call_create_rule(sender->sock, sender->channel, &body);
	sender->error = rule < 0 ? rule : send_exclusions(sender, rule, pattern);
	if (!sender->error && is_narrowed && options->filter)
		sender->error = send_filter(sender, rule);
	if (!sender->error)
		sender->error = call_plain(sender->sock, WIRE_SET_ENABLED, rule, true);
}

/* Whether the user has chosen among the events of this pattern's provider. */
static bool is_provider_named(const struct words *patterns, const char *pattern)
{
	const size_t length = strcspn(pattern, ":");

	for (size_t i = 0; i < patterns->count; i++) {
		if (!strncmp(patterns->items[i], pattern, length) &&
		    strchr(":", patterns->items[i][length]))
			return true;
	}
	return false;
}

int rules_send(const struct options *options, int sock, int channel)
{
	const struct words *chosen = &options->events, *implied = &options->implied_events;
	struct sender sender = {options, sock, channel, 0};

	if (!chosen->count)
		send_rule(&sender, "*", true);
	for (size_t i = 0; i < chosen->count; i++)
		send_rule(&sender, chosen->items[i], true);
	for (size_t i = 0; chosen->count && i < implied->count; i++) {
		if (!is_provider_named(chosen, implied->items[i]))
			send_rule(&sender, implied->items[i], true);
	}
	for (size_t i = 0; options->wants_addresses && i < ARRAY_SIZE(bookkeeping); i++)
		send_rule(&sender, bookkeeping[i], false);
	return sender.error;
}
