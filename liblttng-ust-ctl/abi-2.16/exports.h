/*
 * What LTTng-tools 2.15 and 2.16 call beyond <lttng/ust-ctl.h>, and the structs that they lay out
 * in another way.
 *
 * Contract: exported symbols and layouts that those daemons are built on.
 */
#ifndef LIBLTTNG_UST_CTL_ABI_2_16_EXPORTS_H
#define LIBLTTNG_UST_CTL_ABI_2_16_EXPORTS_H

#include "liblttng-ust-ctl/abi/generation.h"
#include "liblttng-ust-ctl/abi/handles.h"

/* In the place of struct lttng_ust_abi_event. */
struct event_2_16 {
	int32_t instrumentation, loglevel_type, loglevel;
	uint64_t token;
	char name[LTTNG_UST_ABI_SYM_NAME_LEN];
	char padding[44];
} LTTNG_UST_PACKED;
_Static_assert(sizeof(struct event_2_16) == 320, "a map's rule embeds it");

struct lttng_ust_abi_counter_event;
typedef struct lttng_ust_ctl_consumer_packet abi_packet;
typedef struct lttng_ust_ctl_subbuf_iter abi_iterator;

#pragma GCC visibility push(default)

int lttng_ust_ctl_get_version(uint32_t *major, uint32_t *minor, uint32_t *patchlevel);
int lttng_ust_ctl_unknown_command(int sock);

/* maps.c */
int lttng_ust_ctl_counter_create_event(int sock, struct lttng_ust_abi_counter_event *description,
				       size_t size, struct lttng_ust_abi_object_data *map,
				       struct lttng_ust_abi_object_data **rule);
int lttng_ust_ctl_recv_register_key(int sock, int *session, int *map, uint32_t *dimension,
				    uint64_t **indexes, char **key, uint64_t *token);
int lttng_ust_ctl_reply_register_key(int sock, uint64_t idx, int result);

/* stream.c */
int lttng_ust_ctl_packet_create(abi_packet **packet);
void lttng_ust_ctl_packet_destroy(abi_packet *packet);
int lttng_ust_ctl_packet_get_buffer(abi_packet *packet, void **bytes, uint64_t *size,
				    uint64_t *padded_size);
int lttng_ust_ctl_flush_events_or_populate_packet(abi_stream *stream, abi_packet *packet,
						  bool *populated, bool *flushed);
int lttng_ust_ctl_flush_buffer_with_old_position(abi_stream *stream, int producer_active,
						 unsigned long *position);
int lttng_ust_ctl_timestamp_sync(abi_stream *stream);
int lttng_ust_ctl_timestamp_add(abi_stream *stream, uint64_t *time, int64_t delta_ns);
int lttng_ust_ctl_last_activity_timestamp_compare(abi_stream *stream, uint64_t time);

/* memory.c */
int lttng_ust_ctl_stream_get_backend_area(abi_stream *stream, void **start, unsigned long *size);
int lttng_ust_ctl_try_exchange_subbuf(abi_stream *stream, unsigned long position);
int lttng_ust_ctl_reclaim_reader_subbuf(abi_stream *stream);
int lttng_ust_ctl_subbuf_iter_create(abi_stream *stream, int type, abi_iterator **iterator);
int lttng_ust_ctl_subbuf_iter_destroy(abi_iterator *iterator);
int lttng_ust_ctl_subbuf_iter_next(abi_iterator *iterator);
int lttng_ust_ctl_subbuf_iter_index(abi_iterator *iterator, size_t *idx);
int lttng_ust_ctl_subbuf_iter_pos(abi_iterator *iterator, unsigned long *position);
int lttng_ust_ctl_subbuf_iter_timestamp_end(abi_iterator *iterator, uint64_t *time);
int lttng_ust_ctl_subbuf_iter_allocated(abi_iterator *iterator, bool *allocated);
int lttng_ust_ctl_subbuf_iter_owner(abi_iterator *iterator, uint32_t *owner);
int lttng_ust_ctl_subbuf_iter_cc_hot(abi_iterator *iterator, unsigned long *bytes);
int lttng_ust_ctl_subbuf_iter_cc_cold(abi_iterator *iterator, unsigned long *bytes);
void lttng_ust_ctl_set_channel_owner_id(struct lttng_ust_abi_object_data *channel, uint32_t id);
int lttng_ust_ctl_fixup_stalled_stream(abi_stream *stream, unsigned long consumed,
				       unsigned long produced, uint32_t *dead_owners,
				       uint32_t count);

#pragma GCC visibility pop

struct abi_match event_2_16_read(const struct event_2_16 *event);

#endif
