/* Contexts: facts about the calling thread, for channels and for filters. */
#ifndef LIBLTTNG_UST_CONTEXT_H
#define LIBLTTNG_UST_CONTEXT_H

#include <lttng/ust-stage.h>

#include "common/base/compiler.h"
#include "common/schema/contexts.h"
#include "common/schema/dynamic.h"

struct context_value {
	enum dynamic_tag type;
	union {
		int64_t s; /* any integer, extended according to its sign */
		double d;  /* either float */
		const char *string;
	};
};

struct context {
	/* A signed or unsigned integer, a text array, or LTTNG_UST_KIND_DYNAMIC. */
	struct lttng_ust_schema_field field;
	/* Async-signal-safe, and called under the RCU read lock. `caller` serves `ip`. */
	void (*read)(const struct context *context, const void *caller,
		     struct context_value *value);
	void (*destroy)(struct context *context); /* NULL for one that is static */
};

/* Once, before any is created. */
void contexts_init(void);

/* By name: "vpid", "ip", "cpu_id", "net_ns", "$app.provider:name"... -ENOENT if unknown. */
int context_create(const char *name, struct context **context) MUST_CHECK;

/* Serves the names that start with "$app.". */
int context_create_app(const char *name, struct context **context) MUST_CHECK;

/* A perf counter of the calling thread. Fails with the kernel's refusal. */
int context_create_perf(const char *name, uint32_t type, uint64_t config,
			struct context **context) MUST_CHECK;

/* Accepts NULL. */
void context_destroy(struct context *context);

#endif
