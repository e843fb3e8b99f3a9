/*
 * Commands to an application. Each returns the application's result, or the socket's failure.
 * After the latter the socket is shut down: a late reply would answer the next command. Those that
 * create something return its handle.
 */
#ifndef LIBLTTNG_UST_CTL_CORE_CALL_H
#define LIBLTTNG_UST_CTL_CORE_CALL_H

#include "common/wire/socket.h"
#include "liblttng-ust-ctl/core/relay.h"

/* A command with no body. */
int call_plain(int sock, enum wire_type type, int handle, int value);

/* Hands over a ring, a counter or a queue. */
int call_with_descriptor(int sock, enum wire_type type, int handle, int value, int fd);

/* One that no application has. */
int32_t call_next_handle(void);

int call_create_session(int sock);
int call_create_channel(int sock, int session, uint32_t ring_count,
			const struct clock_source *clock);
int call_add_context(int sock, int channel, const struct wire_context *context);
int call_create_rule(int sock, int channel, const struct wire_rule *rule);

/* Consumes a buffer of texts. */
int call_add_exclusions(int sock, int rule, struct buffer *patterns);

/* `type` is WIRE_ADD_FILTER or WIRE_ADD_CAPTURE, which may have WIRE_TAKES_BLOBS. */
int call_add_code(int sock, enum wire_type type, uint16_t flags, int rule,
		  struct wire_bytecode head, const unsigned char *code);

int call_create_group(int sock);
int call_create_notifier(int sock, int group, struct relay *relay, const struct wire_rule *rule,
			 struct relay_rule **relayed);

int call_create_map(int sock, int session, struct wire_map map);

/* `body` is that of WIRE_CREATE_MAP_RULE. */
int call_create_map_rule(int sock, int map, const struct buffer *body);

int call_create_list(int sock, bool of_fields);

/* -LTTNG_UST_ERR_NOENT at the end. The entry's names are printable. */
int call_next_entry(int sock, int list, struct wire_entry *entry);

/* A private daemon's last command. `flags` are WIRE_WANTS_NAMES and WIRE_SERVES_PROBES. */
int call_final(int sock, uint16_t flags);

#endif
