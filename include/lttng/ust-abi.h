/*
 * The arguments of liblttng-ust-ctl's commands. See lttng-ust-ctl(3).
 *
 * Contract: compiled into daemons, LTTng-tools 2.13 among them. Names, numbers and layouts never
 * change. None of this is what travels on a socket, save the notification.
 */
#ifndef _LTTNG_UST_ABI_H /* LTTng-tools has a guard of this name without the underscore */
#define _LTTNG_UST_ABI_H

#include <stdint.h>

#define LTTNG_UST_PACKED __attribute__((__packed__))

/* The version that daemons are told an application has. */
#define LTTNG_UST_ABI_MINOR_VERSION 0
#define LTTNG_UST_ABI_MAJOR_VERSION 9
#define LTTNG_UST_ABI_MAJOR_VERSION_OLDEST_COMPATIBLE 8
#define LTTNG_UST_ABI_COMM_MAGIC 0xC57C57C5

/* Sizes. A name's includes its NUL. */
#define LTTNG_UST_ABI_CAPTURE_BYTECODE_MAX_LEN 65536
#define LTTNG_UST_ABI_CHANNEL_DATA_MAX_LEN 1048576U
#define LTTNG_UST_ABI_COUNTER_DATA_MAX_LEN 4096U
#define LTTNG_UST_ABI_COUNTER_DIMENSION_MAX 4
#define LTTNG_UST_ABI_FILTER_BYTECODE_MAX_LEN 65536
#define LTTNG_UST_ABI_PROCNAME_LEN 16
#define LTTNG_UST_ABI_SYM_NAME_LEN 256

/* Spare bytes in the structs below. */
#define LTTNG_UST_ABI_CALIBRATE_PADDING1 16
#define LTTNG_UST_ABI_CALIBRATE_PADDING2 288
#define LTTNG_UST_ABI_CAPTURE_PADDING 32
#define LTTNG_UST_ABI_CHANNEL_ATTR_PADDING 288
#define LTTNG_UST_ABI_CHANNEL_PADDING 288
#define LTTNG_UST_ABI_CONTEXT_PADDING1 16
#define LTTNG_UST_ABI_CONTEXT_PADDING2 288
#define LTTNG_UST_ABI_COUNTER_CONF_PADDING1 67
#define LTTNG_UST_ABI_COUNTER_CPU_PADDING1 288
#define LTTNG_UST_ABI_COUNTER_GLOBAL_PADDING1 288
#define LTTNG_UST_ABI_COUNTER_PADDING1 288
#define LTTNG_UST_ABI_EVENT_NOTIFIER_NOTIFICATION_PADDING 32
#define LTTNG_UST_ABI_EVENT_NOTIFIER_PADDING 32
#define LTTNG_UST_ABI_EVENT_PADDING1 8
#define LTTNG_UST_ABI_EVENT_PADDING2 288
#define LTTNG_UST_ABI_EXCLUSION_PADDING 32
#define LTTNG_UST_ABI_FIELD_ITER_PADDING 284
#define LTTNG_UST_ABI_FILTER_PADDING 32
#define LTTNG_UST_ABI_OBJECT_DATA_PADDING1 32
#define LTTNG_UST_ABI_OBJECT_DATA_PADDING2 288
#define LTTNG_UST_ABI_STREAM_PADDING1 288
#define LTTNG_UST_ABI_TRACEPOINT_ITER_PADDING 16

/* Objects */

#define LTTNG_UST_ABI_ROOT_HANDLE 0

enum lttng_ust_abi_object_type {
	LTTNG_UST_ABI_OBJECT_TYPE_UNKNOWN = -1,
	LTTNG_UST_ABI_OBJECT_TYPE_CHANNEL,
	LTTNG_UST_ABI_OBJECT_TYPE_STREAM,
	LTTNG_UST_ABI_OBJECT_TYPE_EVENT,
	LTTNG_UST_ABI_OBJECT_TYPE_CONTEXT,
	LTTNG_UST_ABI_OBJECT_TYPE_EVENT_NOTIFIER_GROUP,
	LTTNG_UST_ABI_OBJECT_TYPE_EVENT_NOTIFIER,
	LTTNG_UST_ABI_OBJECT_TYPE_COUNTER,
	LTTNG_UST_ABI_OBJECT_TYPE_COUNTER_GLOBAL,
	LTTNG_UST_ABI_OBJECT_TYPE_COUNTER_CPU
};

/* A daemon may read `type` and `handle`. The rest is the library's. */
struct lttng_ust_abi_object_data {
	int32_t type; /* enum lttng_ust_abi_object_type */
	int handle;   /* in the application, or -1 */
	uint64_t size;
	char padding1[LTTNG_UST_ABI_OBJECT_DATA_PADDING1];
	union {
		char padding2[LTTNG_UST_ABI_OBJECT_DATA_PADDING2];
		struct {
			void *data;
		} counter;
		struct {
			int shm_fd;
			uint32_t cpu_nr;
		} counter_cpu;
		struct {
			int shm_fd;
		} counter_global;
		struct {
			int shm_fd, wakeup_fd;
			uint32_t stream_nr;
		} stream;
		struct {
			void *data;
			int32_t type;
			int wakeup_fd;
		} channel;
	} u;
} LTTNG_UST_PACKED;

struct lttng_ust_abi_tracer_version {
	uint32_t major, minor, patchlevel;
} LTTNG_UST_PACKED;

/* Rules */

enum lttng_ust_abi_instrumentation {
	LTTNG_UST_ABI_TRACEPOINT, /* the only one that is served */
	LTTNG_UST_ABI_PROBE,
	LTTNG_UST_ABI_FUNCTION
};

enum lttng_ust_abi_loglevel_type {
	LTTNG_UST_ABI_LOGLEVEL_ALL,
	LTTNG_UST_ABI_LOGLEVEL_RANGE, /* this level and the more severe ones */
	LTTNG_UST_ABI_LOGLEVEL_SINGLE
};

struct lttng_ust_abi_event {
	int32_t instrumentation;
	char name[LTTNG_UST_ABI_SYM_NAME_LEN]; /* a pattern for "provider:event" */
	int32_t loglevel_type, loglevel;
	uint64_t token; /* comes back in each notification */
	char padding[LTTNG_UST_ABI_EVENT_PADDING1];
	union {
		char padding[LTTNG_UST_ABI_EVENT_PADDING2];
	} u;
} LTTNG_UST_PACKED;

/* `count` patterns of LTTNG_UST_ABI_SYM_NAME_LEN bytes each start at `names`. */
struct lttng_ust_abi_event_exclusion {
	uint32_t count;
	char padding[LTTNG_UST_ABI_EXCLUSION_PADDING];
	__extension__ char names[LTTNG_UST_ABI_SYM_NAME_LEN][0];
} LTTNG_UST_PACKED;

/* `len` bytes start at `data`: code up to `reloc_offset`, then the names that it uses. */
struct lttng_ust_abi_filter_bytecode {
	uint32_t len, reloc_offset;
	uint64_t seqnum;
	char padding[LTTNG_UST_ABI_FILTER_PADDING];
	__extension__ char data[0];
} LTTNG_UST_PACKED;

/* Notifiers */

struct lttng_ust_abi_event_notifier {
	struct lttng_ust_abi_event event;
	uint64_t error_counter_index; /* counts the notifications that could not be sent */
	char padding[LTTNG_UST_ABI_EVENT_NOTIFIER_PADDING];
} LTTNG_UST_PACKED;

/* Like a filter. `seqnum` is the value's place in a notification. */
struct lttng_ust_abi_capture_bytecode {
	uint32_t len, reloc_offset;
	uint64_t seqnum;
	char padding[LTTNG_UST_ABI_CAPTURE_PADDING];
	__extension__ char data[0];
} LTTNG_UST_PACKED;

/* What a daemon reads from its pipe, ahead of one MessagePack array. */
struct lttng_ust_abi_event_notifier_notification {
	uint64_t token;
	uint16_t capture_buf_size;
	char padding[LTTNG_UST_ABI_EVENT_NOTIFIER_NOTIFICATION_PADDING];
} LTTNG_UST_PACKED;

/* Contexts */

enum lttng_ust_abi_context_type {
	LTTNG_UST_ABI_CONTEXT_VTID,
	LTTNG_UST_ABI_CONTEXT_VPID,
	LTTNG_UST_ABI_CONTEXT_PTHREAD_ID,
	LTTNG_UST_ABI_CONTEXT_PROCNAME,
	LTTNG_UST_ABI_CONTEXT_IP,
	LTTNG_UST_ABI_CONTEXT_PERF_THREAD_COUNTER,
	LTTNG_UST_ABI_CONTEXT_CPU_ID,
	LTTNG_UST_ABI_CONTEXT_APP_CONTEXT,
	/* Inode numbers of namespaces. */
	LTTNG_UST_ABI_CONTEXT_CGROUP_NS,
	LTTNG_UST_ABI_CONTEXT_IPC_NS,
	LTTNG_UST_ABI_CONTEXT_MNT_NS,
	LTTNG_UST_ABI_CONTEXT_NET_NS,
	LTTNG_UST_ABI_CONTEXT_PID_NS,
	LTTNG_UST_ABI_CONTEXT_USER_NS,
	LTTNG_UST_ABI_CONTEXT_UTS_NS,
	/* Real, effective and saved IDs. */
	LTTNG_UST_ABI_CONTEXT_VUID,
	LTTNG_UST_ABI_CONTEXT_VEUID,
	LTTNG_UST_ABI_CONTEXT_VSUID,
	LTTNG_UST_ABI_CONTEXT_VGID,
	LTTNG_UST_ABI_CONTEXT_VEGID,
	LTTNG_UST_ABI_CONTEXT_VSGID,
	/* One more namespace. */
	LTTNG_UST_ABI_CONTEXT_TIME_NS
};

/* `type` and `config` are those of perf_event_open(2). */
struct lttng_ust_abi_perf_counter_ctx {
	uint32_t type;
	uint64_t config;
	char name[LTTNG_UST_ABI_SYM_NAME_LEN];
} LTTNG_UST_PACKED;

struct lttng_ust_abi_context {
	int32_t ctx; /* enum lttng_ust_abi_context_type */
	char padding[LTTNG_UST_ABI_CONTEXT_PADDING1];
	union {
		char padding[LTTNG_UST_ABI_CONTEXT_PADDING2];
		struct {
			uint32_t provider_name_len, ctx_name_len;
		} app_ctx;
		struct lttng_ust_abi_perf_counter_ctx perf_counter;
	} u;
} LTTNG_UST_PACKED;

/* Listing */

struct lttng_ust_abi_tracepoint_iter {
	char name[LTTNG_UST_ABI_SYM_NAME_LEN];
	int loglevel;
	char padding[LTTNG_UST_ABI_TRACEPOINT_ITER_PADDING];
} LTTNG_UST_PACKED;

enum lttng_ust_abi_field_type {
	LTTNG_UST_ABI_FIELD_OTHER,
	LTTNG_UST_ABI_FIELD_INTEGER,
	LTTNG_UST_ABI_FIELD_ENUM,
	LTTNG_UST_ABI_FIELD_FLOAT,
	LTTNG_UST_ABI_FIELD_STRING
};

/* An event with no field has one entry, whose `field_name` is empty. */
struct lttng_ust_abi_field_iter {
	char event_name[LTTNG_UST_ABI_SYM_NAME_LEN], field_name[LTTNG_UST_ABI_SYM_NAME_LEN];
	int32_t type; /* enum lttng_ust_abi_field_type */
	int loglevel, nowrite;
	char padding[LTTNG_UST_ABI_FIELD_ITER_PADDING];
} LTTNG_UST_PACKED;

/* Channels */

enum lttng_ust_abi_chan_type {
	LTTNG_UST_ABI_CHAN_PER_CPU,
	LTTNG_UST_ABI_CHAN_METADATA
};

enum lttng_ust_abi_output {
	LTTNG_UST_ABI_MMAP
};

/* Times are in microseconds. */
struct lttng_ust_abi_channel_attr {
	uint64_t subbuf_size, num_subbuf;
	int overwrite;
	unsigned int switch_timer_interval, read_timer_interval;
	int32_t output; /* enum lttng_ust_abi_output */
	union {
		char padding[LTTNG_UST_ABI_CHANNEL_ATTR_PADDING];
		struct {
			int64_t blocking_timeout;
		} s;
	} u;
} LTTNG_UST_PACKED;

/* Counters */

enum lttng_ust_abi_counter_bitness {
	LTTNG_UST_ABI_COUNTER_BITNESS_32,
	LTTNG_UST_ABI_COUNTER_BITNESS_64
};

enum lttng_ust_abi_counter_arithmetic {
	LTTNG_UST_ABI_COUNTER_ARITHMETIC_MODULAR,
	LTTNG_UST_ABI_COUNTER_ARITHMETIC_SATURATION
};

struct lttng_ust_abi_counter_dimension {
	uint64_t size, underflow_index, overflow_index;
	uint8_t has_underflow, has_overflow;
} LTTNG_UST_PACKED;

struct lttng_ust_abi_counter_conf {
	uint32_t arithmetic, bitness, number_dimensions;
	int64_t global_sum_step;
	struct lttng_ust_abi_counter_dimension dimensions[LTTNG_UST_ABI_COUNTER_DIMENSION_MAX];
	uint8_t coalesce_hits;
	char padding[LTTNG_UST_ABI_COUNTER_CONF_PADDING1];
} LTTNG_UST_PACKED;

/* The rest serves no call here. It lets sources that name it compile. */

enum lttng_ust_abi_calibrate_type {
	LTTNG_UST_ABI_CALIBRATE_TRACEPOINT
};

struct lttng_ust_abi_calibrate {
	enum lttng_ust_abi_calibrate_type type;
	char padding[LTTNG_UST_ABI_CALIBRATE_PADDING1];
	union {
		char padding[LTTNG_UST_ABI_CALIBRATE_PADDING2];
	} u;
} LTTNG_UST_PACKED;

struct lttng_ust_abi_counter_value {
	uint32_t number_dimensions;
	uint64_t dimension_indexes[LTTNG_UST_ABI_COUNTER_DIMENSION_MAX];
	int64_t value;
} LTTNG_UST_PACKED;

struct lttng_ust_abi_counter_cpu {
	uint64_t len;
	uint32_t cpu_nr;
	char padding[LTTNG_UST_ABI_COUNTER_CPU_PADDING1];
} LTTNG_UST_PACKED;

struct lttng_ust_abi_counter_global {
	uint64_t len;
	char padding[LTTNG_UST_ABI_COUNTER_GLOBAL_PADDING1];
} LTTNG_UST_PACKED;

struct lttng_ust_abi_counter {
	uint64_t len;
	char padding[LTTNG_UST_ABI_COUNTER_PADDING1];
	__extension__ char data[0];
} LTTNG_UST_PACKED;

struct lttng_ust_abi_stream {
	uint64_t len;
	uint32_t stream_nr;
	char padding[LTTNG_UST_ABI_STREAM_PADDING1];
} LTTNG_UST_PACKED;

struct lttng_ust_abi_channel {
	uint64_t len;
	int32_t type;
	char padding[LTTNG_UST_ABI_CHANNEL_PADDING];
	__extension__ char data[0];
} LTTNG_UST_PACKED;

#define LTTNG_UST_ABI_CMD(number) (number)
#define LTTNG_UST_ABI_CMDR(number, argument) (number)
#define LTTNG_UST_ABI_CMDW(number, argument) (number)

#define LTTNG_UST_ABI_CAPTURE 0xB6
#define LTTNG_UST_ABI_CHANNEL 0x51
#define LTTNG_UST_ABI_CONTEXT 0x70
#define LTTNG_UST_ABI_COUNTER 0xC0
#define LTTNG_UST_ABI_COUNTER_CPU 0xD1
#define LTTNG_UST_ABI_COUNTER_GLOBAL 0xD0
#define LTTNG_UST_ABI_DISABLE 0x81
#define LTTNG_UST_ABI_ENABLE 0x80
#define LTTNG_UST_ABI_EVENT 0x61
#define LTTNG_UST_ABI_EVENT_NOTIFIER_CREATE 0xB0
#define LTTNG_UST_ABI_EVENT_NOTIFIER_GROUP_CREATE 0x46
#define LTTNG_UST_ABI_EXCLUSION 0xA1
#define LTTNG_UST_ABI_FILTER 0xA0
#define LTTNG_UST_ABI_FLUSH_BUFFER 0x71
#define LTTNG_UST_ABI_REGISTER_DONE 0x44
#define LTTNG_UST_ABI_RELEASE 0x01
#define LTTNG_UST_ABI_SESSION 0x40
#define LTTNG_UST_ABI_SESSION_START 0x52
#define LTTNG_UST_ABI_SESSION_STATEDUMP 0x54
#define LTTNG_UST_ABI_SESSION_STOP 0x53
#define LTTNG_UST_ABI_STREAM 0x60
#define LTTNG_UST_ABI_TRACEPOINT_FIELD_LIST 0x45
#define LTTNG_UST_ABI_TRACEPOINT_FIELD_LIST_GET 0x91
#define LTTNG_UST_ABI_TRACEPOINT_LIST 0x42
#define LTTNG_UST_ABI_TRACEPOINT_LIST_GET 0x90
#define LTTNG_UST_ABI_TRACER_VERSION 0x41
#define LTTNG_UST_ABI_WAIT_QUIESCENT 0x43

#endif
