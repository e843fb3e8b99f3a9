/*
 * How a provider compiled on LTTng-UST 2.13 describes its events, and what its probes read.
 * See lttng_ust_probe_register(3). New code uses <lttng/ust-event.h>, which is faster.
 *
 * Contract: exported symbols, and layouts compiled into applications. They never change.
 */
#ifndef LTTNG_UST_EVENTS_H
#define LTTNG_UST_EVENTS_H

/* Code written for LTTng-UST counts on getting all of these. */
#include <errno.h>
#include <float.h>
#include <limits.h>
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#if defined(__has_include)
#if __has_include(<urcu/ref.h>)
#include <urcu/ref.h>
#endif
#endif

#include <lttng/ust-abi.h>
#include <lttng/ust-endian.h>
#include <lttng/ust-tracer.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The version of these layouts, which a provider states in its descriptor. */
#define LTTNG_UST_PROVIDER_MAJOR 3
#define LTTNG_UST_PROVIDER_MINOR 0
#define LTTNG_UST_PROVIDER_MAJOR_OLDEST_COMPATIBLE 3

#define LTTNG_UST_UUID_LEN 16

struct lttng_ust_enum_desc;
struct lttng_ust_event_field;
struct lttng_ust_probe_desc;

/* Field types. Each begins with its tag. Sizes and alignments are in bits. */

enum lttng_ust_type {
	lttng_ust_type_integer = 0,
	lttng_ust_type_string = 1,
	lttng_ust_type_float = 2,
	lttng_ust_type_dynamic = 3, /* refused in an event */
	lttng_ust_type_enum = 4,
	lttng_ust_type_array = 5,
	lttng_ust_type_sequence = 6,
	lttng_ust_type_struct = 7,            /* refused in an event */
	lttng_ust_type_fixed_length_blob = 8, /* these two in providers of version 4 */
	lttng_ust_type_variable_length_blob = 9,
	NR_LTTNG_UST_TYPE
};

enum lttng_ust_string_encoding {
	lttng_ust_string_encoding_none, /* the elements are numbers */
	lttng_ust_string_encoding_UTF8,
	lttng_ust_string_encoding_ASCII,
	NR_LTTNG_UST_STRING_ENCODING
};

struct lttng_ust_type_common {
	enum lttng_ust_type type;
};

struct lttng_ust_type_integer {
	struct lttng_ust_type_common parent;
	uint32_t struct_size;
	unsigned int size;
	unsigned short alignment; /* ignored, here and below */
	unsigned int signedness : 1;
	unsigned int reverse_byte_order : 1;
	unsigned int base; /* 10 or 16 */
};

struct lttng_ust_type_float {
	struct lttng_ust_type_common parent;
	uint32_t struct_size;
	unsigned int exp_dig, mant_dig; /* they add up to the size */
	unsigned short alignment;
	unsigned int reverse_byte_order : 1;
};

struct lttng_ust_type_string {
	struct lttng_ust_type_common parent;
	uint32_t struct_size;
	enum lttng_ust_string_encoding encoding;
};

struct lttng_ust_type_enum {
	struct lttng_ust_type_common parent;
	uint32_t struct_size;
	const struct lttng_ust_enum_desc *desc;
	const struct lttng_ust_type_common *container_type; /* an integer */
};

struct lttng_ust_type_array {
	struct lttng_ust_type_common parent;
	uint32_t struct_size;
	const struct lttng_ust_type_common *elem_type; /* an integer */
	unsigned int length, alignment;
	enum lttng_ust_string_encoding encoding;
};

struct lttng_ust_type_sequence {
	struct lttng_ust_type_common parent;
	uint32_t struct_size;
	const char *length_name; /* ignored: the length is the field just before */
	const struct lttng_ust_type_common *elem_type; /* an integer */
	unsigned int alignment;
	enum lttng_ust_string_encoding encoding;
};

/* A media type may be NULL. */
struct lttng_ust_type_fixed_length_blob {
	struct lttng_ust_type_common parent;
	uint32_t struct_size;
	unsigned long length;
	const char *media_type;
};

struct lttng_ust_type_variable_length_blob {
	struct lttng_ust_type_common parent;
	uint32_t struct_size;
	const char *length_name; /* the previous field is the length */
	const char *media_type;
};

struct lttng_ust_type_struct {
	struct lttng_ust_type_common parent;
	uint32_t struct_size;
	unsigned int nr_fields;
	const struct lttng_ust_event_field *const *fields;
	unsigned int alignment;
};

#define lttng_ust_float_mant_dig(c_type) \
	(sizeof(c_type) == sizeof(double)  ? DBL_MANT_DIG \
	 : sizeof(c_type) == sizeof(float) ? FLT_MANT_DIG \
					   : 0)

/* These two give the address of a static description of a C type. */
#define lttng_ust_type_integer_define(c_type, order, radix) \
	((struct lttng_ust_type_common *)LTTNG_UST_COMPOUND_LITERAL( \
		struct lttng_ust_type_integer, {{lttng_ust_type_integer}, \
						sizeof(struct lttng_ust_type_integer), \
						CHAR_BIT * sizeof(c_type), \
						CHAR_BIT, \
						lttng_ust_is_signed_type(c_type), \
						(order) != LTTNG_UST_BYTE_ORDER, \
						(radix)}))
#define lttng_ust_type_float_define(c_type) \
	((struct lttng_ust_type_common *)LTTNG_UST_COMPOUND_LITERAL( \
		struct lttng_ust_type_float, \
		{{lttng_ust_type_float}, \
		 sizeof(struct lttng_ust_type_float), \
		 CHAR_BIT * sizeof(c_type) - lttng_ust_float_mant_dig(c_type), \
		 lttng_ust_float_mant_dig(c_type), \
		 CHAR_BIT, \
		 0}))

/* Enumerations. */

struct lttng_ust_enum_value {
	unsigned long long value;
	unsigned int signedness : 1;
};

enum lttng_ust_enum_entry_option {
	LTTNG_UST_ENUM_ENTRY_OPTION_IS_AUTO = 1 /* follows the previous entry */
};

struct lttng_ust_enum_entry {
	uint32_t struct_size;
	struct lttng_ust_enum_value start;
	struct lttng_ust_enum_value end; /* inclusive */
	const char *string;
	unsigned int options;
};

struct lttng_ust_enum_desc {
	uint32_t struct_size;
	const char *name; /* "provider_name" */
	const struct lttng_ust_enum_entry *const *entries;
	unsigned int nr_entries;
	const struct lttng_ust_probe_desc *probe_desc;
};

/* Events and providers. */

struct lttng_ust_event_field {
	uint32_t struct_size;
	const char *name;
	const struct lttng_ust_type_common *type;
	unsigned int nowrite : 1;  /* for filters only */
	unsigned int nofilter : 1; /* set on the length of a sequence */
};

struct lttng_ust_tracepoint_class {
	uint32_t struct_size;
	const struct lttng_ust_event_field *const *fields;
	size_t nr_fields;
	void (*probe_callback)(void); /* takes a struct lttng_ust_event_common, then ARGS */
	const char *signature;        /* the text of ARGS */
	const struct lttng_ust_probe_desc *probe_desc;
};

struct lttng_ust_event_desc {
	uint32_t struct_size;
	const char *event_name; /* without the provider's */
	const struct lttng_ust_probe_desc *probe_desc;
	const struct lttng_ust_tracepoint_class *tp_class;
	const int **loglevel;       /* or NULL */
	const char **model_emf_uri; /* or NULL */
};

struct lttng_ust_probe_desc {
	uint32_t struct_size;
	const char *provider_name;
	const struct lttng_ust_event_desc *const *event_desc;
	unsigned int nr_events;
	uint32_t major, minor;
};

/*
 * What a probe is handed. The tracer gives each event one recorder, on a channel and in a session
 * that are always active, and sorts the event out to the real ones at the commit.
 */

struct lttng_ust_ring_buffer_ctx;

struct lttng_ust_probe_ctx {
	uint32_t struct_size;
	void *ip; /* becomes the `ip` context */
};

struct lttng_ust_session {
	uint32_t struct_size;
	struct lttng_ust_session_private *priv;
	int active;
};

enum lttng_ust_channel_type {
	LTTNG_UST_CHANNEL_TYPE_BUFFER
};

struct lttng_ust_channel_common {
	uint32_t struct_size;
	struct lttng_ust_channel_common_private *priv;
	enum lttng_ust_channel_type type;
	void *child; /* the struct lttng_ust_channel_buffer */
	int enabled;
	struct lttng_ust_session *session;
};

struct lttng_ust_channel_buffer_ops {
	uint32_t struct_size;
	struct lttng_ust_channel_buffer_ops_private *priv;
	/* After a negative result the probe makes no other call. */
	int (*event_reserve)(struct lttng_ust_ring_buffer_ctx *);
	void (*event_commit)(struct lttng_ust_ring_buffer_ctx *);
	void (*event_write)(struct lttng_ust_ring_buffer_ctx *, const void *bytes, size_t size,
			    size_t alignment);
	/* `size` counts the NUL. */
	void (*event_strcpy)(struct lttng_ust_ring_buffer_ctx *, const char *string, size_t size);
	/* Exactly `size` bytes: the text, then zeros. */
	void (*event_pstrcpy_pad)(struct lttng_ust_ring_buffer_ctx *, const char *text,
				  size_t size);
};

struct lttng_ust_channel_buffer {
	uint32_t struct_size;
	struct lttng_ust_channel_common *parent;
	struct lttng_ust_channel_buffer_private *priv;
	struct lttng_ust_channel_buffer_ops *ops;
};

enum lttng_ust_event_type {
	LTTNG_UST_EVENT_TYPE_RECORDER,
	LTTNG_UST_EVENT_TYPE_NOTIFIER
};

enum lttng_ust_event_filter_result {
	LTTNG_UST_EVENT_FILTER_ACCEPT,
	LTTNG_UST_EVENT_FILTER_REJECT
};

struct lttng_ust_event_common {
	uint32_t struct_size;
	struct lttng_ust_event_common_private *priv;
	enum lttng_ust_event_type type;
	void *child; /* the recorder or the notifier */
	int enabled;
	int eval_filter; /* asks the probe to call run_filter() first */
	int (*run_filter)(const struct lttng_ust_event_common *, const char *values,
			  struct lttng_ust_probe_ctx *, void *unused);
};

struct lttng_ust_event_recorder {
	uint32_t struct_size;
	struct lttng_ust_event_common *parent;
	struct lttng_ust_event_recorder_private *priv;
	struct lttng_ust_channel_buffer *chan;
};

/* Probes name the next three types, but this tracer never hands them one. */

struct lttng_ust_stack_ctx {
	uint32_t struct_size;
	struct lttng_ust_event_recorder *event_recorder;
};

struct lttng_ust_notification_ctx {
	uint32_t struct_size;
	int eval_capture;
};

struct lttng_ust_event_notifier {
	uint32_t struct_size;
	struct lttng_ust_event_common *parent;
	struct lttng_ust_event_notifier_private *priv;
	int eval_capture;
	void (*notification_send)(const struct lttng_ust_event_notifier *, const char *values,
				  struct lttng_ust_probe_ctx *,
				  struct lttng_ust_notification_ctx *);
};

struct lttng_ust_registered_probe;

#pragma GCC visibility push(default)

/* Never NULL, on which providers abort: what cannot be traced is reported and left disabled. */
struct lttng_ust_registered_probe *
lttng_ust_probe_register(const struct lttng_ust_probe_desc *provider);
void lttng_ust_probe_unregister(struct lttng_ust_registered_probe *registration);

/* Has the `procname` context read the calling thread's name again. */
void lttng_ust_context_procname_reset(void);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
