/*
 * A prebuilt probe believes that it writes to a ring, by calling reserve, write and commit in
 * turn. Those calls lay its payload on a stage, and the tracer's own commit does the rest.
 */
#include "liblttng-ust/context/thread.h"
#include "liblttng-ust/events/compat/probe.h"

#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>

#include <lttng/ust-ringbuffer-context.h>
#include <lttng/ust-stage.h>

#include "liblttng-ust-common/rcu.h"
#include "liblttng-ust/emit/failure.h"
#include "liblttng-ust/events/compat/values.h"

#define MAX_DEPTH 7 /* probes within probes, through signals or field expressions */

/* One event on its way. It outlives each of our calls, so it cannot be on the thread's stack. */
struct lttng_ust_ring_buffer_ctx_private {
	unsigned char *cursor;
	unsigned char *limit; /* of the room that the stage has promised */
	struct lttng_ust_stage stage;
};

/*
 * A thread's events. Probes run under RCU, so the thread has a reader; frames belong to that
 * reader for good, and pass with it to a new thread once this one has ended.
 */
struct frames {
	size_t depth;
	struct frames *next;
	const struct rcu_reader *reader;
	struct lttng_ust_ring_buffer_ctx_private at[MAX_DEPTH];
};

_Static_assert(sizeof(struct frames) <= 4096, "a thread's frames fill one page");

static struct frames *all_frames;

static struct frames *create_frames(void)
{
	struct frames *frames;
	int saved_errno = errno;

	frames = mmap(NULL, sizeof(*frames), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
		      -1, 0);
	errno = saved_errno;
	if (frames == MAP_FAILED)
		return NULL;
	frames->reader = lttng_ust_urcu_reader;
	while (!__atomic_compare_exchange_n(&all_frames, &frames->next, frames, true,
					    __ATOMIC_RELEASE, __ATOMIC_RELAXED))
		;
	return frames;
}

static struct frames *adopt_frames(void)
{
	struct frames *frames = __atomic_load_n(&all_frames, __ATOMIC_ACQUIRE);

	lttng_ust_urcu_register();
	while (frames && frames->reader != lttng_ust_urcu_reader)
		frames = frames->next;
	if (!frames)
		frames = create_frames();
	if (!frames)
		return NULL;
	frames->depth = 0; /* fork() may have stopped the last owner in mid-event */
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	this_thread.frames = frames;
	return frames;
}

static const struct lttng_ust_event *event_of(const struct lttng_ust_ring_buffer_ctx *ctx)
{
	return &((const struct adapted_event *)ctx->client_priv)->event;
}

/* A handler that interrupts this leaves the depth as it found it, so no atomic is needed. */
static ALWAYS_INLINE int push_frame(struct lttng_ust_ring_buffer_ctx *ctx, struct frames *frames)
{
	struct lttng_ust_ring_buffer_ctx_private *frame = &frames->at[frames->depth++];

	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	frame->cursor = lttng_ust_stage_begin(&frame->stage, 0);
	frame->limit = frame->cursor + LTTNG_UST_STAGE_BYTES;
	ctx->priv = frame;
	return 0;
}

static NOINLINE int reserve_slow(struct lttng_ust_ring_buffer_ctx *ctx)
{
	struct frames *frames = this_thread.frames ?: adopt_frames();
	struct lttng_ust_stage stage;

	if (frames && frames->depth < MAX_DEPTH)
		return push_frame(ctx, frames);
	event_count_lost(event_of(ctx), frames ? RING_LOSS_NESTED : RING_LOSS_NO_MEMORY, &stage);
	return -ENOBUFS;
}

static int reserve(struct lttng_ust_ring_buffer_ctx *ctx)
{
	struct frames *frames = this_thread.frames;

	if (unlikely(!frames || frames->depth == MAX_DEPTH))
		return reserve_slow(ctx);
	return push_frame(ctx, frames);
}

static void commit(struct lttng_ust_ring_buffer_ctx *ctx)
{
	lttng_ust_stage_commit(&ctx->priv->stage, ctx->priv->cursor, event_of(ctx),
			       ctx->probe_ctx->ip);
	this_thread.frames->depth--;
}

static void move_to(struct lttng_ust_ring_buffer_ctx_private *frame, unsigned char *cursor)
{
	frame->cursor = cursor;
	frame->limit = cursor + LTTNG_UST_STAGE_SLACK;
}

static NOINLINE void write_slow(struct lttng_ust_ring_buffer_ctx_private *frame, const void *bytes,
				size_t size)
{
	move_to(frame, lttng_ust_stage_elements(&frame->stage, frame->cursor, bytes, size, 1));
}

static void write_bytes(struct lttng_ust_ring_buffer_ctx *ctx, const void *bytes, size_t size,
			size_t alignment)
{
	struct lttng_ust_ring_buffer_ctx_private *frame = ctx->priv;
	unsigned char *cursor = frame->cursor;
	bool is_quick = bytes && cursor + sizeof(uint64_t) <= frame->limit;

	(void)alignment;
	if (is_quick && size == 4) {
		memcpy(cursor, bytes, 4);
	} else if (is_quick && size == 8) {
		memcpy(cursor, bytes, 8);
	} else if (is_quick && size == 1) {
		memcpy(cursor, bytes, 1);
	} else if (is_quick && size == 2) {
		memcpy(cursor, bytes, 2);
	} else {
		write_slow(frame, bytes, size);
		return;
	}
	frame->cursor = cursor + size;
}

static void write_string(struct lttng_ust_ring_buffer_ctx *ctx, const char *string, size_t size)
{
	struct lttng_ust_ring_buffer_ctx_private *frame = ctx->priv;

	(void)size; /* a stage takes any length, and finds it faster as it copies */
	move_to(frame, lttng_ust_stage_string(&frame->stage, frame->cursor, string));
}

static void write_text(struct lttng_ust_ring_buffer_ctx *ctx, const char *text, size_t size)
{
	struct lttng_ust_ring_buffer_ctx_private *frame = ctx->priv;

	move_to(frame, lttng_ust_stage_text(&frame->stage, frame->cursor, text, size));
}

static struct adapted_event *adapted_of(struct lttng_ust_event *event)
{
	return CONTAINER_OF(event, struct adapted_event, event);
}

/*
 * A probe writes no hidden field, but shows them all to its filter. So when they are wanted, the
 * whole event is recorded from here and the probe is told to stop.
 */
static int record_with_hidden(const struct lttng_ust_event_common *common, const char *values,
			      struct lttng_ust_probe_ctx *probe, void *unused)
{
	const struct adapted_event *adapted = common->child;

	(void)unused;
	values_record(&adapted->event, values, probe->ip);
	return LTTNG_UST_EVENT_FILTER_REJECT;
}

/* A few small integers need no reserve, write and commit: the filter's one call brings them all. */
static int record_word(const struct lttng_ust_event_common *common, const char *values,
		       struct lttng_ust_probe_ctx *probe, void *unused)
{
	const struct lttng_ust_event *event =
		&CONTAINER_OF(common, const struct adapted_event, common)->event;
	uint64_t word;

	(void)unused;
	memcpy(&word, values, sizeof(word));
	if (unlikely(event->schema.field_count > 1))
		word = values_pack(&event->schema, values);
	lttng_ust_commit_word(event, word, probe->ip);
	return LTTNG_UST_EVENT_FILTER_REJECT;
}

static void *probe_data(struct lttng_ust_event *event)
{
	return &adapted_of(event)->common;
}

static void state_changed(struct lttng_ust_event *event)
{
	struct lttng_ust_event_common *common = &adapted_of(event)->common;

	__atomic_store_n(&common->eval_filter,
			 common->run_filter == record_word || lttng_ust_stage_flags(event) != 0,
			 __ATOMIC_RELAXED);
	__atomic_store_n(&common->enabled, lttng_ust_event_enabled(event), __ATOMIC_RELEASE);
}

const struct registry_adapter probe_adapter = {probe_data, state_changed};

static struct lttng_ust_channel_buffer_ops ops = {
	.struct_size = sizeof(ops),
	.event_reserve = reserve,
	.event_commit = commit,
	.event_write = write_bytes,
	.event_strcpy = write_string,
	.event_pstrcpy_pad = write_text,
};
static struct lttng_ust_session session = {.struct_size = sizeof(session), .active = 1};
static struct lttng_ust_channel_buffer channel;
static struct lttng_ust_channel_common channel_common = {
	.struct_size = sizeof(channel_common),
	.type = LTTNG_UST_CHANNEL_TYPE_BUFFER,
	.child = &channel,
	.enabled = 1,
	.session = &session,
};
static struct lttng_ust_channel_buffer channel = {
	.struct_size = sizeof(channel),
	.parent = &channel_common,
	.ops = &ops,
};

void adapted_event_init(struct adapted_event *adapted)
{
	adapted->common = (struct lttng_ust_event_common){
		.struct_size = sizeof(adapted->common),
		.type = LTTNG_UST_EVENT_TYPE_RECORDER,
		.child = &adapted->recorder,
		.run_filter = record_with_hidden,
	};
	/* The probe of a notifier checks no channel and no session before it calls the filter. */
	if (values_fit_word(&adapted->event.schema)) {
		adapted->common.type = LTTNG_UST_EVENT_TYPE_NOTIFIER;
		adapted->common.eval_filter = 1;
		adapted->common.run_filter = record_word;
	}
	adapted->recorder = (struct lttng_ust_event_recorder){
		.struct_size = sizeof(adapted->recorder),
		.parent = &adapted->common,
		.chan = &channel,
	};
}
