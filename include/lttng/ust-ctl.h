/*
 * liblttng-ust-ctl: what a daemon needs to drive traced applications and to read their buffers.
 * See lttng-ust-ctl(3).
 *
 * Contract: exported symbols and layouts that LTTng-tools 2.13 is built on. They never change.
 *
 * Unless noted, a call returns 0 or a handle on success, and on failure a negated errno or
 * enum lttng_ust_error_code. No call closes a socket.
 */
#ifndef _LTTNG_UST_CTL_H /* LTTng-tools has a guard of this name without the underscore */
#define _LTTNG_UST_CTL_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include <lttng/ust-abi.h>
#include <lttng/ust-ctl-fields.h>
#include <lttng/ust-sigbus.h>
#include <lttng/ust-utils.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

#ifndef LTTNG_UST_UUID_LEN
#define LTTNG_UST_UUID_LEN 16
#endif

/* A session daemon's socket, and the shared memory object through which it announces itself. */
#define LTTNG_UST_SOCK_FILENAME "lttng-ust-sock-8"
#define LTTNG_UST_WAIT_FILENAME "lttng-ust-wait-8"

/* Meeting an application. See lttng_ust_ctl_recv_reg_msg(3). */

enum lttng_ust_ctl_socket_type {
	LTTNG_UST_CTL_SOCKET_CMD,
	LTTNG_UST_CTL_SOCKET_NOTIFY
};

int lttng_ust_ctl_recv_reg_msg(int sock, enum lttng_ust_ctl_socket_type *type, uint32_t *major,
			       uint32_t *minor, uint32_t *pid, uint32_t *ppid, uint32_t *uid,
			       uint32_t *gid, uint32_t *long_bits, uint32_t *align8,
			       uint32_t *align16, uint32_t *align32, uint32_t *align64,
			       uint32_t *align_long, int *byte_order, char *name);
int lttng_ust_ctl_tracer_version(int sock, struct lttng_ust_abi_tracer_version *version);
int lttng_ust_ctl_register_done(int sock);

/* Sessions. See lttng_ust_ctl_create_session(3). */

struct lttng_ust_context_attr {
	enum lttng_ust_abi_context_type ctx;
	union {
		struct {
			char *provider_name, *ctx_name;
		} app_ctx;
		struct lttng_ust_abi_perf_counter_ctx perf_counter;
	} u;
};

int lttng_ust_ctl_create_session(int sock);
int lttng_ust_ctl_start_session(int sock, int session);
int lttng_ust_ctl_stop_session(int sock, int session);
int lttng_ust_ctl_regenerate_statedump(int sock, int session);
int lttng_ust_ctl_wait_quiescent(int sock);
int lttng_ust_ctl_release_handle(int sock, int handle);
int lttng_ust_ctl_calibrate(int sock, struct lttng_ust_abi_calibrate *unused);
int lttng_ust_ctl_has_perf_counters(void);
int lttng_ust_ctl_add_context(int sock, struct lttng_ust_context_attr *attr,
			      struct lttng_ust_abi_object_data *channel,
			      struct lttng_ust_abi_object_data **context);

/* Rules and notifiers. See lttng_ust_ctl_create_event(3). */

int lttng_ust_ctl_create_event(int sock, struct lttng_ust_abi_event *match,
			       struct lttng_ust_abi_object_data *channel,
			       struct lttng_ust_abi_object_data **rule);
int lttng_ust_ctl_create_event_notifier_group(int sock, int pipe_fd,
					      struct lttng_ust_abi_object_data **group);
int lttng_ust_ctl_create_event_notifier(int sock, struct lttng_ust_abi_event_notifier *match,
					struct lttng_ust_abi_object_data *group,
					struct lttng_ust_abi_object_data **rule);
int lttng_ust_ctl_set_exclusion(int sock, struct lttng_ust_abi_event_exclusion *patterns,
				struct lttng_ust_abi_object_data *rule);
int lttng_ust_ctl_set_filter(int sock, struct lttng_ust_abi_filter_bytecode *code,
			     struct lttng_ust_abi_object_data *rule);
int lttng_ust_ctl_set_capture(int sock, struct lttng_ust_abi_capture_bytecode *code,
			      struct lttng_ust_abi_object_data *rule);
int lttng_ust_ctl_disable(int sock, struct lttng_ust_abi_object_data *target);
int lttng_ust_ctl_enable(int sock, struct lttng_ust_abi_object_data *target);

/* Listing. See lttng_ust_ctl_tracepoint_list(3). */

int lttng_ust_ctl_tracepoint_list(int sock);
int lttng_ust_ctl_tracepoint_list_get(int sock, int list,
				      struct lttng_ust_abi_tracepoint_iter *entry);
int lttng_ust_ctl_tracepoint_field_list(int sock);
int lttng_ust_ctl_tracepoint_field_list_get(int sock, int list,
					    struct lttng_ust_abi_field_iter *entry);

/* An application's declarations. See lttng_ust_ctl_recv_notify(3). */

enum lttng_ust_ctl_notify_cmd {
	LTTNG_UST_CTL_NOTIFY_CMD_EVENT,
	LTTNG_UST_CTL_NOTIFY_CMD_CHANNEL,
	LTTNG_UST_CTL_NOTIFY_CMD_ENUM
};

enum lttng_ust_ctl_channel_header {
	LTTNG_UST_CTL_CHANNEL_HEADER_UNKNOWN,
	LTTNG_UST_CTL_CHANNEL_HEADER_COMPACT, /* applications refuse it */
	LTTNG_UST_CTL_CHANNEL_HEADER_LARGE
};

int lttng_ust_ctl_recv_notify(int sock, enum lttng_ust_ctl_notify_cmd *next);
int lttng_ust_ctl_recv_register_channel(int sock, int *session, int *channel, size_t *record_count,
					struct lttng_ust_ctl_field **records);
int lttng_ust_ctl_reply_register_channel(int sock, uint32_t stream_id,
					 enum lttng_ust_ctl_channel_header header, int result);
int lttng_ust_ctl_recv_register_enum(int sock, int *session, char *name,
				     struct lttng_ust_ctl_enum_entry **labels, size_t *label_count);
int lttng_ust_ctl_reply_register_enum(int sock, uint64_t id, int result);
int lttng_ust_ctl_recv_register_event(int sock, int *session, int *channel, char *name,
				      int *loglevel, char **signature, size_t *record_count,
				      struct lttng_ust_ctl_field **records, char **model_uri);
int lttng_ust_ctl_reply_register_event(int sock, uint32_t id, int result);

/* The consumer's channels and streams. */

struct lttng_ust_ctl_consumer_channel;
struct lttng_ust_ctl_consumer_stream;

/* Times are in microseconds. A timer of 0 is off; a blocking timeout of -1 is forever. */
struct lttng_ust_ctl_consumer_channel_attr {
	enum lttng_ust_abi_chan_type type;
	uint64_t subbuf_size, num_subbuf;
	int overwrite;
	unsigned int switch_timer_interval, read_timer_interval;
	enum lttng_ust_abi_output output;
	uint32_t chan_id;                       /* `stream_id` in each packet */
	unsigned char uuid[LTTNG_UST_UUID_LEN]; /* the trace's */
	int64_t blocking_timeout;
} LTTNG_UST_PACKED;

int lttng_ust_ctl_get_nr_stream_per_channel(void);
struct lttng_ust_ctl_consumer_channel *
lttng_ust_ctl_create_channel(struct lttng_ust_ctl_consumer_channel_attr *attr, const int *fds,
			     int fd_count);
int lttng_ust_ctl_channel_get_wait_fd(struct lttng_ust_ctl_consumer_channel *channel);
int lttng_ust_ctl_channel_close_wait_fd(struct lttng_ust_ctl_consumer_channel *channel);
int lttng_ust_ctl_channel_get_wakeup_fd(struct lttng_ust_ctl_consumer_channel *channel);
int lttng_ust_ctl_channel_close_wakeup_fd(struct lttng_ust_ctl_consumer_channel *channel);
ssize_t lttng_ust_ctl_write_one_packet_to_channel(struct lttng_ust_ctl_consumer_channel *channel,
						  const char *text, size_t size);
int lttng_ust_ctl_write_metadata_to_channel(struct lttng_ust_ctl_consumer_channel *channel,
					    const char *text, size_t size);
void lttng_ust_ctl_destroy_channel(struct lttng_ust_ctl_consumer_channel *channel);

struct lttng_ust_ctl_consumer_stream *
lttng_ust_ctl_create_stream(struct lttng_ust_ctl_consumer_channel *channel, int idx);
int lttng_ust_ctl_stream_get_wait_fd(struct lttng_ust_ctl_consumer_stream *stream);
int lttng_ust_ctl_stream_close_wait_fd(struct lttng_ust_ctl_consumer_stream *stream);
int lttng_ust_ctl_stream_get_wakeup_fd(struct lttng_ust_ctl_consumer_stream *stream);
int lttng_ust_ctl_stream_close_wakeup_fd(struct lttng_ust_ctl_consumer_stream *stream);
int lttng_ust_ctl_get_stream_id(struct lttng_ust_ctl_consumer_stream *stream, uint64_t *id);
int lttng_ust_ctl_get_instance_id(struct lttng_ust_ctl_consumer_stream *stream, uint64_t *idx);
int lttng_ust_ctl_get_current_timestamp(struct lttng_ust_ctl_consumer_stream *stream,
					uint64_t *now);
int lttng_ust_ctl_get_max_subbuf_size(struct lttng_ust_ctl_consumer_stream *stream,
				      unsigned long *bytes);
int lttng_ust_ctl_clear_buffer(struct lttng_ust_ctl_consumer_stream *stream);
int lttng_ust_ctl_flush_buffer(struct lttng_ust_ctl_consumer_stream *stream, int active);
void lttng_ust_ctl_destroy_stream(struct lttng_ust_ctl_consumer_stream *stream);

/* For a SIGBUS handler. Returns only if the fault was not in this library. */
void lttng_ust_ctl_sigbus_handle(void *address);

/* Positions. Each packet takes one sub-buffer's size of them. */

int lttng_ust_ctl_snapshot(struct lttng_ust_ctl_consumer_stream *stream);
int lttng_ust_ctl_snapshot_sample_positions(struct lttng_ust_ctl_consumer_stream *stream);
int lttng_ust_ctl_snapshot_get_produced(struct lttng_ust_ctl_consumer_stream *stream,
					unsigned long *produced);
int lttng_ust_ctl_snapshot_get_consumed(struct lttng_ust_ctl_consumer_stream *stream,
					unsigned long *consumed);

/* Holding one packet, and asking about it. */

int lttng_ust_ctl_get_subbuf(struct lttng_ust_ctl_consumer_stream *stream, unsigned long *position);
int lttng_ust_ctl_get_next_subbuf(struct lttng_ust_ctl_consumer_stream *stream);
int lttng_ust_ctl_put_subbuf(struct lttng_ust_ctl_consumer_stream *stream);
int lttng_ust_ctl_put_next_subbuf(struct lttng_ust_ctl_consumer_stream *stream);

void *lttng_ust_ctl_get_mmap_base(struct lttng_ust_ctl_consumer_stream *stream);
int lttng_ust_ctl_get_mmap_len(struct lttng_ust_ctl_consumer_stream *stream, unsigned long *bytes);
int lttng_ust_ctl_get_mmap_read_offset(struct lttng_ust_ctl_consumer_stream *stream,
				       unsigned long *bytes);
int lttng_ust_ctl_get_subbuf_size(struct lttng_ust_ctl_consumer_stream *stream,
				  unsigned long *bytes);
int lttng_ust_ctl_get_padded_subbuf_size(struct lttng_ust_ctl_consumer_stream *stream,
					 unsigned long *bytes);
int lttng_ust_ctl_get_content_size(struct lttng_ust_ctl_consumer_stream *stream, uint64_t *bits);
int lttng_ust_ctl_get_packet_size(struct lttng_ust_ctl_consumer_stream *stream, uint64_t *bits);
int lttng_ust_ctl_get_sequence_number(struct lttng_ust_ctl_consumer_stream *stream,
				      uint64_t *number);
int lttng_ust_ctl_get_timestamp_begin(struct lttng_ust_ctl_consumer_stream *stream,
				      uint64_t *ticks);
int lttng_ust_ctl_get_timestamp_end(struct lttng_ust_ctl_consumer_stream *stream, uint64_t *ticks);
int lttng_ust_ctl_get_events_discarded(struct lttng_ust_ctl_consumer_stream *stream,
				       uint64_t *total);

/* Buffers on their way to an application. See lttng_ust_ctl_send_channel_to_ust(3). */

int lttng_ust_ctl_send_channel_to_sessiond(int sock,
					   struct lttng_ust_ctl_consumer_channel *channel);
int lttng_ust_ctl_recv_channel_from_consumer(int sock, struct lttng_ust_abi_object_data **channel);
int lttng_ust_ctl_send_channel_to_ust(int sock, int session,
				      struct lttng_ust_abi_object_data *channel);
int lttng_ust_ctl_send_stream_to_sessiond(int sock, struct lttng_ust_ctl_consumer_stream *stream);
int lttng_ust_ctl_recv_stream_from_consumer(int sock, struct lttng_ust_abi_object_data **stream);
int lttng_ust_ctl_send_stream_to_ust(int sock, struct lttng_ust_abi_object_data *channel,
				     struct lttng_ust_abi_object_data *stream);
int lttng_ust_ctl_sock_flush_buffer(int sock, struct lttng_ust_abi_object_data *channel);
int lttng_ust_ctl_duplicate_ust_object_data(struct lttng_ust_abi_object_data **copy,
					    struct lttng_ust_abi_object_data *original);
int lttng_ust_ctl_release_object(int sock, struct lttng_ust_abi_object_data *object);

/* Counters in shared memory. */

struct lttng_ust_ctl_daemon_counter;

enum lttng_ust_ctl_counter_alloc {
	LTTNG_UST_CTL_COUNTER_ALLOC_PER_CPU = 1,
	LTTNG_UST_CTL_COUNTER_ALLOC_GLOBAL = 2
};

enum lttng_ust_ctl_counter_arithmetic {
	LTTNG_UST_CTL_COUNTER_ARITHMETIC_MODULAR,
	LTTNG_UST_CTL_COUNTER_ARITHMETIC_SATURATION
};

enum lttng_ust_ctl_counter_bitness {
	LTTNG_UST_CTL_COUNTER_BITNESS_32,
	LTTNG_UST_CTL_COUNTER_BITNESS_64
};

struct lttng_ust_ctl_counter_dimension {
	uint64_t size, underflow_index, overflow_index;
	uint8_t has_underflow, has_overflow;
};

int lttng_ust_ctl_get_nr_cpu_per_counter(void);
struct lttng_ust_ctl_daemon_counter *lttng_ust_ctl_create_counter(
	size_t dimension_count, const struct lttng_ust_ctl_counter_dimension *dimensions,
	int64_t sum_step, int global_fd, int cpu_fd_count, const int *cpu_fds,
	enum lttng_ust_ctl_counter_bitness bitness,
	enum lttng_ust_ctl_counter_arithmetic arithmetic, uint32_t alloc, bool coalesce);
int lttng_ust_ctl_counter_clear(struct lttng_ust_ctl_daemon_counter *counter,
				const size_t *indexes);
int lttng_ust_ctl_counter_read(struct lttng_ust_ctl_daemon_counter *counter, const size_t *indexes,
			       int cpu, int64_t *value, bool *overflowed, bool *underflowed);
int lttng_ust_ctl_counter_aggregate(struct lttng_ust_ctl_daemon_counter *counter,
				    const size_t *indexes, int64_t *sum, bool *overflowed,
				    bool *underflowed);
void lttng_ust_ctl_destroy_counter(struct lttng_ust_ctl_daemon_counter *counter);

/* Counters on their way to an application. See lttng_ust_ctl_create_counter_data(3). */

int lttng_ust_ctl_create_counter_data(struct lttng_ust_ctl_daemon_counter *counter,
				      struct lttng_ust_abi_object_data **whole);
int lttng_ust_ctl_send_counter_data_to_ust(int sock, int group,
					   struct lttng_ust_abi_object_data *whole);
int lttng_ust_ctl_create_counter_cpu_data(struct lttng_ust_ctl_daemon_counter *counter, int cpu,
					  struct lttng_ust_abi_object_data **part);
int lttng_ust_ctl_send_counter_cpu_data_to_ust(int sock, struct lttng_ust_abi_object_data *whole,
					       struct lttng_ust_abi_object_data *part);
int lttng_ust_ctl_create_counter_global_data(struct lttng_ust_ctl_daemon_counter *counter,
					     struct lttng_ust_abi_object_data **part);
int lttng_ust_ctl_send_counter_global_data_to_ust(int sock, struct lttng_ust_abi_object_data *whole,
						  struct lttng_ust_abi_object_data *part);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
