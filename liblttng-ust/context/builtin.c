/* The contexts that need no provider. */
#include "liblttng-ust/context/builtin.h"

#include <errno.h>
#include <sched.h>
#include <string.h>

#include "liblttng-ust-common/plugin.h"
#include "liblttng-ust/context/remembered.h"
#include "liblttng-ust/context/thread.h"

static struct context contexts[CONTEXT_COUNT];

_Static_assert(CONTEXT_COUNT - CONTEXT_VUID == THREAD_LAZY_VALUES, "IDs and namespaces are cached");

static enum context_id id_of(const struct context *context)
{
	return context - contexts;
}

static void set_integer(const struct context *context, struct context_value *value, int64_t number)
{
	value->type = (context->field.flags & LTTNG_UST_FLAG_SIGNED ? DYNAMIC_S8 : DYNAMIC_U8) +
		      __builtin_ctz(context->field.size);
	value->s = number;
}

static void read_identity(const struct context *context, const void *caller __attribute__((unused)),
			  struct context_value *value)
{
	const struct thread_identity *identity = &this_thread.identity;

	switch (id_of(context)) {
	case CONTEXT_VPID:
		set_integer(context, value, identity->vpid);
		break;
	case CONTEXT_VTID:
		set_integer(context, value, identity->vtid);
		break;
	case CONTEXT_PTHREAD_ID:
		set_integer(context, value, (int64_t)identity->pthread_id);
		break;
	default:
		value->type = DYNAMIC_STRING;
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

static void read_lazy(const struct context *context, const void *caller __attribute__((unused)),
		      struct context_value *value)
{
	const unsigned int idx = id_of(context) - CONTEXT_VUID;

	if (!(this_thread.lazy_valid & 1U << idx)) {
		this_thread.lazy[idx] = remembered_value(id_of(context));
		__atomic_signal_fence(__ATOMIC_SEQ_CST);
		this_thread.lazy_valid |= 1U << idx;
	}
	set_integer(context, value, this_thread.lazy[idx]);
}

void contexts_init(void)
{
	for (enum context_id id = 0; id < CONTEXT_COUNT; id++)
		contexts[id] = (struct context){.field = context_fields[id],
						.read = id <= CONTEXT_PROCNAME ? read_identity
									       : read_lazy};
	contexts[CONTEXT_IP].read = read_ip;
	contexts[CONTEXT_CPU_ID].read = read_cpu;
}

int context_create(const char *name, struct context **context)
{
	const enum context_id id = context_find(name);

	if (!strncmp(name, CONTEXT_APP_PREFIX, strlen(CONTEXT_APP_PREFIX)))
		return context_create_app(name, context);
	if (id == CONTEXT_COUNT)
		return -ENOENT;
	if (contexts[id].read == read_lazy)
		remember_values_from_now();
	*context = &contexts[id];
	return 0;
}

void context_destroy(struct context *context)
{
	if (context && context->destroy)
		context->destroy(context);
}

bool contexts_find_on_strip(struct context *const *list, size_t count, struct strip_part *part)
{
	enum context_id ids[CONTEXT_PROCNAME + 1];

	for (size_t i = 0; i < count; i++) {
		if (i == ARRAY_SIZE(ids) || list[i]->read != read_identity)
			return false;
		ids[i] = id_of(list[i]);
	}
	return strip_find(ids, count, part);
}
