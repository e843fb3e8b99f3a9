/*
 * Everything that crosses a control socket. See doc/internals/control.md.
 *
 * Contract: the wire protocol, private to liblttng-ust and liblttng-ust-ctl. Any change takes a
 * new WIRE_VERSION. Both ends share a machine, so numbers are in its byte order.
 */
#ifndef COMMON_WIRE_MESSAGES_H
#define COMMON_WIRE_MESSAGES_H

#include <stdint.h>

#include <lttng/ust-schema.h>

#include "common/base/landmark.h"

/* Far from LTTng-UST's majors, so that its daemon refuses us at once and logs the reason. */
#define WIRE_MAJOR 1009
#define WIRE_VERSION 3
#define WIRE_MAGIC 0xC57C57C5

/* How a recorder tells a program where it listens, and the secret to show there. */
#define WIRE_ADDRESS_VARIABLE "LTTNG_UST_RECORDER"
#define WIRE_TOKEN_VARIABLE "LTTNG_UST_RECORDER_TOKEN"
#define WIRE_TOKEN_LENGTH 32

#define WIRE_NAME_SIZE (LTTNG_UST_MAX_NAME_LENGTH + 1)
#define WIRE_PROCNAME_SIZE 16
#define WIRE_MAX_CODE_BYTES 65536

#define WIRE_MAX_KEY_LENGTH 4095
#define WIRE_MAX_EXCLUSIONS 4096
#define WIRE_MAX_COMMAND_BYTES (WIRE_MAX_EXCLUSIONS * WIRE_NAME_SIZE)
#define WIRE_MAX_REQUEST_BYTES (16 << 20)
#define WIRE_MAX_BATCH 4096       /* events or names in one request */
#define WIRE_MAX_LISTED (1 << 20) /* entries of one list */

/* A session daemon's events go out this many at a time, so that their replies fit the socket. */
#define WIRE_WINDOW 128

enum wire_role {
	WIRE_ROLE_COMMANDS,
	WIRE_ROLE_NOTIFY,
	WIRE_ROLE_JOIN,    /* a private daemon's commands, then requests */
	WIRE_ROLE_DECLARE, /* requests to a private daemon */
	WIRE_ROLE_HOLD,    /* nothing: the link lasts until the private daemon ends this */
};

/* An application's first message. Its size, and its layout up to `name`, are LTTng-UST's. */
struct wire_hello {
	uint32_t magic, major, version;
	uint32_t pid, ppid, unused_ids[2];
	uint32_t long_bits, unused_alignments[5];
	uint32_t role;
	char name[WIRE_PROCNAME_SIZE];
	uint64_t clock_fingerprint;
	char clock_name[16];
	char token[WIRE_TOKEN_LENGTH];
	char spare[8];
};
_Static_assert(sizeof(struct wire_hello) == 136, "a shorter hello stalls LTTng-UST's daemon");

/* Starts every other message. */
struct wire_header {
	uint32_t size; /* of the body */
	uint16_t type;
	uint16_t flags;
	uint32_t serial; /* a reply repeats its request's */
	int32_t handle;
	int32_t value;
};
_Static_assert(sizeof(struct wire_header) == 20, "no padding");

/* The daemon chooses handles, so that no application can make two of them equal. */
enum wire_type {
	/* `value` is 0 or a negative errno. */
	WIRE_REPLY = 1,

	/* Commands that create the object `value`, below the object `handle`. */
	WIRE_CREATE_SESSION,
	WIRE_CREATE_CHANNEL, /* struct wire_channel */
	WIRE_CREATE_RULE,    /* struct wire_rule */
	WIRE_CREATE_GROUP,
	WIRE_CREATE_NOTIFIER, /* struct wire_rule */
	WIRE_CREATE_LIST,     /* of events, or of their fields with WIRE_LIST_FIELDS */

	/* Commands for the object `handle`. */
	WIRE_ADD_RING,       /* the descriptor of ring `value` */
	WIRE_ADD_CONTEXT,    /* struct wire_context */
	WIRE_ADD_EXCLUSIONS, /* texts */
	WIRE_ADD_FILTER,     /* struct wire_bytecode, then the code */
	WIRE_ADD_CAPTURE,    /* the same */
	WIRE_ADD_COUNTER,    /* the descriptor of a group's error counter */
	WIRE_ADD_QUEUE,      /* the descriptor of a group's struct queue */
	WIRE_SET_ENABLED,    /* to `value` */
	WIRE_FLUSH,
	WIRE_DUMP_STATE,
	WIRE_NEXT_ENTRY, /* the reply is a struct wire_entry, or -ENOENT */
	WIRE_RELEASE,

	/* Commands for the application. */
	WIRE_WAIT_QUIESCENT,
	WIRE_DONE,
	WIRE_FINAL, /* with flags that say which further requests are welcome */

	/* Requests, about the channel `handle` of the session `value`. */
	WIRE_DECLARE_CHANNEL, /* contexts; the reply's `handle` is the kind of event header */
	WIRE_DECLARE_ENUM,    /* one field, ahead of the events that have it; no reply */
	WIRE_DECLARE_EVENT,   /* one event; the reply's `handle` is its ID */
	WIRE_DECLARE_EVENTS,  /* uint32_t, that many events; the reply has an int64_t for each */
	WIRE_DECLARE_NAMES,   /* uint32_t, that many texts; the reply's `handle` asks for more */

	/* From a consumer to its session daemon. `serial` is WIRE_CONSUMER_MARK. */
	WIRE_PASS_CHANNEL, /* `value` rings; the descriptor that keeps the channel alive */
	WIRE_PASS_RING,    /* the descriptor of ring `value` */
	WIRE_PASS_END,

	/* A request of the probe library's. binary/request.h has both bodies. */
	WIRE_ASK_PROBES,

	/* A request: uint32_t, that many lines of the log. See common/base/log.h. */
	WIRE_DECLARE_PROBLEMS,

	/* Maps: two commands that create an object, and a request about the map `handle`. */
	WIRE_CREATE_MAP, /* struct wire_map; WIRE_ADD_COUNTER then brings the part of CPU `value` */
	WIRE_CREATE_MAP_RULE, /* struct wire_rule, then the key: for each token, a uint32_t */
	WIRE_ASK_KEY,         /* a text; the reply's `handle` is the index of its cell */

	/*
	 * A command: the descriptor of a struct roster, on the clock of the channel `handle`. Its
	 * `value` stands for the program's PID namespace, as does the `handle` of the request's
	 * reply.
	 */
	WIRE_ADD_ROSTER,
	WIRE_ASK_NAMESPACE,
};

#define WIRE_CONSUMER_MARK (0x57495200 + WIRE_VERSION)

enum wire_flag {
	WIRE_LIST_FIELDS = 1,
	WIRE_NEW_WINDOW = 2, /* the enums declared so far are not referred to again */
	WIRE_WANTS_NAMES = 4,
	WIRE_SERVES_PROBES = 8,
	WIRE_WANTS_PROBLEMS = 16,
	WIRE_TAKES_BLOBS = 1, /* of WIRE_ADD_CAPTURE */
};

enum wire_event_header {
	WIRE_HEADER_LARGE,
	WIRE_HEADER_RECORDER,
};

enum wire_levels {
	WIRE_LEVELS_ALL,
	WIRE_LEVELS_UP_TO,
	WIRE_LEVELS_ONLY,
};

/* Of a rule's pattern and exclusions. See common/base/pattern.h. */
enum wire_syntax {
	WIRE_SYNTAX_STARS,
	WIRE_SYNTAX_COMMAND,
};

struct wire_channel {
	uint64_t ring_count;
	struct landmark landmark; /* of the daemon's clock, just now */
};

struct wire_rule {
	uint64_t token, error_idx;
	uint16_t levels; /* enum wire_levels */
	uint16_t syntax; /* enum wire_syntax */
	int32_t loglevel;
	char pattern[WIRE_NAME_SIZE];
};

struct wire_map {
	uint32_t cpu_count;
	uint32_t coalesces; /* rules that give one key count an event once */
};

enum wire_token {
	WIRE_TOKEN_TEXT,  /* which follows */
	WIRE_TOKEN_EVENT, /* the event's name, without its provider's */
	WIRE_TOKEN_PROVIDER,
};

struct wire_context {
	uint64_t perf_config;
	uint32_t perf_type, is_perf;
	char name[WIRE_NAME_SIZE];
};

struct wire_bytecode {
	uint64_t seqnum;
	uint32_t length, reloc_offset;
};

enum wire_field_type {
	WIRE_FIELD_OTHER,
	WIRE_FIELD_INTEGER,
	WIRE_FIELD_ENUM,
	WIRE_FIELD_FLOAT,
	WIRE_FIELD_STRING,
};

struct wire_entry {
	int32_t loglevel, field_type, field_is_hidden;
	char event[WIRE_NAME_SIZE];
	char field[WIRE_NAME_SIZE];
};

#endif
