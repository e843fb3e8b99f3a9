/* What happens when a thread reaches a point. */
#ifndef PROBE_HIT_HIT_H
#define PROBE_HIT_HIT_H

#include <lttng/ust-event.h>

#include "binary/value.h"
#include "liblttng-ust-userspace-probe/hit/returns.h"
#include "liblttng-ust/emit/calls.h"
#include "liblttng-ust/own/work.h"

enum hook_side {
	HOOK_ON_ARRIVAL,
	HOOK_ON_RETURN,
};

struct argument {
	struct operand operand;
	struct probe_type recorded;
	bool is_length;         /* of the next one's text, and not recorded itself */
	struct probe_path path; /* from the operand to the value, unless its bit_count is 0 */
};

struct attachment;

/* One event, or one action of the library's, at a point. Never freed, but used again. */
struct hook {
	struct hook *next;
	const struct lttng_ust_event *event;
	bool is_active;
	bool is_plain;  /* its arguments are all in registers */
	bool is_direct; /* and each is just the low bytes of a general one */
	bool is_pair;   /* and lttng_ust_private_try_pair() can take them, from these registers: */
	uint8_t first, last;
	unsigned argument_count;
	void (*action)(const struct point *point);
	const struct attachment *owner;
	uint16_t *semaphore;
	struct argument arguments[];
};

/* The event of a hook that has an action. */
extern const struct lttng_ust_event hit_always;

/* The gates call these. hit_entry() is true when it has replaced the return address. */
bool hit_entry(const struct point *point, struct arch_registers *registers);
void hit_sdt(const struct point *point, const struct arch_registers *registers);
uintptr_t hit_return(const struct return_slot *slot, struct arch_registers *registers);

#endif
