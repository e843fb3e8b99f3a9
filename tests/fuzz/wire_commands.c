/*
 * A daemon's commands, as an application runs them. The tracer below them is replaced by objects
 * that only hold memory, so that the sanitizer sees any that is used after its parent is gone.
 *
 * Sources: liblttng-ust/control/link/commands.c liblttng-ust/control/link/handle.c
 * Sources: liblttng-ust/control/link/listing.c liblttng-ust/emit/notify.c
 */
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/base/log.h"
#include "liblttng-ust-common/lock.h"
#include "liblttng-ust/context/naming.h"
#include "liblttng-ust/control/link/handle.h"
#include "liblttng-ust/control/link/settings.h"
#include "liblttng-ust/emit/notify.h"

/* Few enough that the replies fit the socket, which no one reads. */
#define MOST_COMMANDS 100
#define MOST_BYTES 65536

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

struct object {
	struct object *parent, *older;
	size_t uses;
};

struct settings settings = {.populates_buffers = true};
static struct object *newest;

static int create(void *parent, void *result)
{
	struct object *object = malloc(sizeof(*object));

	if (!object)
		abort();
	*object = (struct object){parent, newest, parent ? ((struct object *)parent)->uses : 0};
	newest = object;
	memcpy(result, &object, sizeof(object));
	return 0;
}

static int use(void *object, size_t amount)
{
	((struct object *)object)->uses += amount;
	return 0;
}

/* Children are newer than their parent, so one pass finds them first. */
static void destroy(void *target)
{
	for (struct object **place = &newest; *place;) {
		struct object *object = *place, *above = object;

		while (above && above != target)
			above = above->parent;
		if (above != target) {
			place = &object->older;
			continue;
		}
		*place = object->older;
		free(object);
	}
}

#define FAKE(declaration, body) \
	declaration \
	{ \
		body; \
	}

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* clang-format off */
FAKE(void lttng_ust_lock(void), )
FAKE(void lttng_ust_unlock(void), )
FAKE(void lttng_ust_log_debug(const char *format, ...), )
FAKE(const struct clock_source *lttng_ust_private_clock_of(uint64_t fingerprint), return NULL)
FAKE(uint64_t ring_writer_clock(const struct ring_writer *writer), return 0)
FAKE(int lttng_ust_event_list(struct lttng_ust_schema_event ***all, size_t *count), *all = NULL; *count = 0; return 0)
FAKE(int owner_sync(struct owner *owner), return 0)
FAKE(void owner_take_over(struct owner *owner), )
FAKE(void owner_wait_quiescent(struct owner *owner), )
FAKE(int session_create(struct owner *owner, struct session **session), return create(NULL, session))
FAKE(void session_destroy(struct session *session), destroy(session))
FAKE(int session_set_active(struct session *session, bool active), return use(session, 1))
FAKE(void session_request_statedump(struct session *session), use(session, 1))
FAKE(int ring_writer_create(uint32_t count, bool may_block, struct ring_writer **writer), *writer = NULL; return 0)
FAKE(int ring_writer_map(struct ring_writer *writer, uint32_t idx, int fd), return -EBADF)
FAKE(bool ring_writer_is_complete(const struct ring_writer *writer), return false)
FAKE(void ring_writer_flush(const struct ring_writer *writer, const struct clock_source *clock), )
FAKE(void ring_writer_populate(struct ring_writer *writer, uint32_t idx), )
FAKE(void lttng_ust_private_landmark_follow(struct landmark earlier), )
FAKE(int naming_join(const struct link *link, int fd, const struct clock_source *clock, uint32_t pid_ns), return 0)
FAKE(int map_create(struct session *session, struct channel_address address, struct wire_map shape, struct map **map), return create(session, map))
FAKE(int map_add_cells(struct map *map, uint32_t cpu, int fd), return use(map, 1))
FAKE(void map_destroy(struct map *map), destroy(map))
FAKE(int rule_create_counting(struct map *map, const struct rule_match *match, struct wire_cursor key, struct rule **rule), use(map, key.left ? key.next[key.left - 1] : 0); return create(map, rule))
FAKE(void ring_writer_destroy(struct ring_writer *writer), )
FAKE(int channel_create(struct session *session, struct channel_address address, struct ring_writer *writer, struct channel **channel), return create(session, channel))
FAKE(void channel_destroy(struct channel *channel), destroy(channel))
FAKE(void channel_set_enabled(struct channel *channel, bool enabled), use(channel, 1))
FAKE(int channel_add_context(struct channel *channel, struct context *context), return use(channel, 1))
FAKE(int context_create(const char *name, struct context **context), *context = NULL; return -(int)(strlen(name) % 2))
FAKE(int context_create_perf(const char *name, uint32_t type, uint64_t config, struct context **context), return context_create(name, context))
FAKE(void context_destroy(struct context *context), )
FAKE(int rule_create(struct channel *channel, const struct rule_match *match, struct rule **rule), use(channel, strlen(match->pattern)); return create(channel, rule))
FAKE(int rule_create_notifier(struct owner *owner, const struct rule_match *match, struct notifier_sink *sink, uint64_t token, uint64_t idx, struct rule **rule), notifier_send(&(struct notifier){sink, token, idx}, NULL, 0); return create(NULL, rule))
FAKE(void rule_destroy(struct rule *rule), use(rule, 1); destroy(rule))
FAKE(void rule_set_enabled(struct rule *rule, bool enabled), use(rule, 1))
FAKE(int rule_add_exclusion(struct rule *rule, const char *pattern), return use(rule, strlen(pattern)))
FAKE(int rule_add_filter(struct rule *rule, const struct bytecode *code), return use(rule, code->length ? code->data[code->length - 1] : 0))
FAKE(int rule_add_capture(struct rule *rule, const struct bytecode *code), return rule_add_filter(rule, code))
/* clang-format on */

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct link link = {0};
	int ends[2];

	if (size > MOST_BYTES)
		return 0;
	if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) || write(ends[0], data, size) < 0)
		abort();
	shutdown(ends[0], SHUT_WR);
	link.command_fd = ends[1];
	for (int i = 0; i < MOST_COMMANDS && !link_serve(&link, WIRE_FOREVER); i++)
		;
	handles_forget(&link);
	sinks_retire(link.sinks);
	sinks_collect(&link.sinks);
	destroy(NULL);
	close(ends[0]);
	close(ends[1]);
	return 0;
}
