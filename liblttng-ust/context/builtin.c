/* The contexts that need no provider. */
#include "liblttng-ust/context/builtin.h"

#include <errno.h>
#include <sched.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "liblttng-ust-common/plugin.h"
#include "liblttng-ust/thread.h"

struct builtin {
	struct context context;
	uint8_t identity_off; /* for those in the thread's identity */
	uint8_t lazy_idx;     /* for ids and namespaces; the ids come first */
	const char *path;     /* for namespaces */
};

#define ID_COUNT 6

static const struct builtin *builtin_of(const struct context *context)
{
	return CONTAINER_OF(context, const struct builtin, context);
}

static void set_integer(const struct context *context, struct context_value *value, int64_t number)
{
	value->type = (context->field.flags & LTTNG_UST_FLAG_SIGNED ? CONTEXT_S8 : CONTEXT_U8) +
		      __builtin_ctz(context->field.size);
	value->s = number;
}

static void read_identity(const struct context *context, const void *caller __attribute__((unused)),
			  struct context_value *value)
{
	const struct thread_identity *identity = &this_thread.identity;

	switch (builtin_of(context)->identity_off) {
	case offsetof(struct thread_identity, vpid):
		set_integer(context, value, identity->vpid);
		break;
	case offsetof(struct thread_identity, vtid):
		set_integer(context, value, identity->vtid);
		break;
	case offsetof(struct thread_identity, pthread_id):
		set_integer(context, value, (int64_t)identity->pthread_id);
		break;
	default:
		value->type = CONTEXT_STRING;
		value->string = identity->procname;
	}
}

static void read_ip(const struct context *context, const void *caller, struct context_value *value)
{
	set_integer(context, value, (int64_t)(uintptr_t)caller);
}

static void read_cpu(const struct context *context, const void *caller __attribute__((unused)),
		     struct context_value *value)
{
	getcpu_function override = lttng_ust_getcpu_function();
	int saved_errno = errno;

	set_integer(context, value, override ? override() : sched_getcpu());
	errno = saved_errno;
}

/* A namespace that cannot be looked up reads as 0. */
static NOINLINE uint32_t look_up(const struct builtin *builtin)
{
	uint32_t ids[ID_COUNT] = {0};
	int saved_errno = errno;
	struct stat status;
	uint32_t result;

	if (builtin->path) {
		result = stat(builtin->path, &status) ? 0 : (uint32_t)status.st_ino;
	} else {
		getresuid(&ids[0], &ids[1], &ids[2]);
		getresgid(&ids[3], &ids[4], &ids[5]);
		result = ids[builtin->lazy_idx];
	}
	errno = saved_errno;
	return result;
}

static void read_lazy(const struct context *context, const void *caller __attribute__((unused)),
		      struct context_value *value)
{
	const struct builtin *builtin = builtin_of(context);
	unsigned int bit = 1U << builtin->lazy_idx;

	if (!(this_thread.lazy_valid & bit)) {
		this_thread.lazy[builtin->lazy_idx] = look_up(builtin);
		__atomic_signal_fence(__ATOMIC_SEQ_CST);
		this_thread.lazy_valid |= bit;
	}
	set_integer(context, value, this_thread.lazy[builtin->lazy_idx]);
}

/* clang-format off */
#define INTEGER(text, type, more, reader) \
	.context = {{.name = (text), .size = sizeof(type), .flags = (more)}, (reader), NULL}
#define AT(member) .identity_off = offsetof(struct thread_identity, member)
#define ID(name, idx) {INTEGER(name, uint32_t, 0, read_lazy), .lazy_idx = (idx)}
#define NAMESPACE(name, file, idx) \
	{INTEGER(name, uint64_t, 0, read_lazy), .lazy_idx = ID_COUNT + (idx), \
	 .path = "/proc/thread-self/ns/" file}

static struct builtin builtins[] = {
	{INTEGER("vpid", int32_t, LTTNG_UST_FLAG_SIGNED, read_identity), AT(vpid)},
	{INTEGER("vtid", int32_t, LTTNG_UST_FLAG_SIGNED, read_identity), AT(vtid)},
	{INTEGER("pthread_id", unsigned long, 0, read_identity), AT(pthread_id)},
	{.context = {{.name = "procname", .kind = LTTNG_UST_KIND_ARRAY, .size = 1,
		      .flags = LTTNG_UST_FLAG_SIGNED | LTTNG_UST_FLAG_TEXT,
		      .count = THREAD_NAME_SIZE}, read_identity, NULL}, AT(procname)},
	{INTEGER("ip", uintptr_t, LTTNG_UST_FLAG_HEX, read_ip)},
	{INTEGER("cpu_id", int32_t, LTTNG_UST_FLAG_SIGNED, read_cpu)},
	ID("vuid", 0), ID("veuid", 1), ID("vsuid", 2),
	ID("vgid", 3), ID("vegid", 4), ID("vsgid", 5),
	NAMESPACE("cgroup_ns", "cgroup", 0), NAMESPACE("ipc_ns", "ipc", 1),
	NAMESPACE("mnt_ns", "mnt", 2), NAMESPACE("net_ns", "net", 3),
	NAMESPACE("pid_ns", "pid", 4), NAMESPACE("time_ns", "time", 5),
	NAMESPACE("user_ns", "user", 6), NAMESPACE("uts_ns", "uts", 7),
};
/* clang-format on */

int context_create(const char *name, struct context **context)
{
	if (!strncmp(name, "$app.", strlen("$app.")))
		return context_create_app(name, context);
	for (size_t i = 0; i < ARRAY_SIZE(builtins); i++) {
		if (!strcmp(name, builtins[i].context.field.name)) {
			*context = &builtins[i].context;
			return 0;
		}
	}
	return -ENOENT;
}

void context_destroy(struct context *context)
{
	if (context && context->destroy)
		context->destroy(context);
}

bool context_span(const struct context *context, struct identity_span *span)
{
	if (context->read != read_identity)
		return false;
	span->size = context->field.count ? context->field.count : context->field.size;
	span->end_off = builtin_of(context)->identity_off + span->size;
	return true;
}
