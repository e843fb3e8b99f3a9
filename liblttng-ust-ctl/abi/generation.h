/*
 * What differs between the generations of LTTng-tools. The functions of this folder serve them
 * all. Their prototypes name the structs of 2.13, so they leave it to the generation to read those
 * that a later one lays out differently.
 */
#ifndef LIBLTTNG_UST_CTL_ABI_GENERATION_H
#define LIBLTTNG_UST_CTL_ABI_GENERATION_H

#include <lttng/ust-ctl.h>

#include "liblttng-ust-ctl/core/consumer.h"

/* What a rule or a notifier selects. */
struct abi_match {
	const char *pattern;
	int32_t instrumentation, loglevel_type, loglevel;
	uint64_t token, error_idx;
};

struct generation {
	/* Readers choose their workarounds by it, so it is that of the tracer that ours matches. */
	struct lttng_ust_abi_tracer_version version;
	uint32_t protocol_major;
	bool has_blobs;
	bool has_maps;
	bool escapes_labels; /* the daemon does, in every format */
	bool needs_utf8;
	/*
	 * When an application dies before it has created a session, the daemon keeps half of one,
	 * and aborts at a later application. It copes with a death at the next command.
	 */
	bool needs_every_session;

	/* Sizes of structs whose members keep their places. What they announce follows them. */
	size_t bytecode_size, exclusion_size, notification_size;
	size_t event_entry_size, field_entry_size;

	struct abi_match (*read_event)(const struct lttng_ust_abi_event *event);
	struct abi_match (*read_notifier)(const struct lttng_ust_abi_event_notifier *notifier);
	/* Fills in what depends on the channel's type. False for an unknown type. */
	bool (*read_channel)(const struct lttng_ust_ctl_consumer_channel_attr *attr,
			     struct channel_settings *settings);
};

extern const struct generation generation;

/* The request for a map's key, which follows those of enum lttng_ust_ctl_notify_cmd. */
#define ABI_NOTIFY_KEY 3

#endif
