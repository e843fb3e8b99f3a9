/* Reading seccomp filters, since a thread cannot ask what they allow without risking its life. */
#include "common/base/sandbox.h"

#include <linux/audit.h>
#include <linux/seccomp.h>
#include <stdint.h>

#include "common/base/processor.h"

#define CALL_COUNT 512

/* What the accumulator may hold when an instruction is reached. */
enum content {
	HOLDS_CALL = 1,
	HOLDS_ARCHITECTURE = 2,
	HOLDS_ANYTHING = 4,
};

/* Jumps go only forwards, so one pass finds every instruction that a call can reach. */
struct walk {
	uint32_t call;
	size_t length;
	uint8_t reached[BPF_MAXINSNS]; /* masks of enum content */
};

static bool is_sandboxed;
static bool is_fatal[CALL_COUNT];

static void reach(struct walk *walk, size_t idx, unsigned int contents)
{
	if (idx < walk->length)
		walk->reached[idx] |= contents;
}

static enum content loaded_by(struct sock_filter step)
{
	if (step.code != (BPF_LD | BPF_W | BPF_ABS))
		return HOLDS_ANYTHING;
	if (PROCESSOR_AUDIT_ARCH != 0 && step.k == offsetof(struct seccomp_data, arch))
		return HOLDS_ARCHITECTURE;
	return step.k == offsetof(struct seccomp_data, nr) ? HOLDS_CALL : HOLDS_ANYTHING;
}

static uint8_t distance_for(struct sock_filter jump, uint32_t value)
{
	switch (BPF_OP(jump.code)) {
	case BPF_JEQ:
		return value == jump.k ? jump.jt : jump.jf;
	case BPF_JGT:
		return value > jump.k ? jump.jt : jump.jf;
	case BPF_JGE:
		return value >= jump.k ? jump.jt : jump.jf;
	default:
		return value & jump.k ? jump.jt : jump.jf;
	}
}

static void follow_jump(struct walk *walk, struct sock_filter jump, size_t idx)
{
	const unsigned int contents = walk->reached[idx];

	if (BPF_OP(jump.code) == BPF_JA) {
		reach(walk, idx + 1 + jump.k, contents);
	} else if (BPF_SRC(jump.code) == BPF_X || contents & HOLDS_ANYTHING) {
		reach(walk, idx + 1 + jump.jt, contents);
		reach(walk, idx + 1 + jump.jf, contents);
	} else {
		reach(walk, idx + 1 + distance_for(jump, walk->call), contents & HOLDS_CALL);
		reach(walk, idx + 1 + distance_for(jump, PROCESSOR_AUDIT_ARCH),
		      contents & HOLDS_ARCHITECTURE);
	}
}

static bool may_signal(struct sock_filter verdict)
{
	const uint32_t action = verdict.k & SECCOMP_RET_ACTION_FULL;

	return BPF_RVAL(verdict.code) != BPF_K ||
	       (action != SECCOMP_RET_ALLOW && action != SECCOMP_RET_LOG &&
		action != SECCOMP_RET_ERRNO && action != SECCOMP_RET_TRACE &&
		action != SECCOMP_RET_USER_NOTIF);
}

bool lttng_ust_private_filter_may_kill(const struct sock_fprog *filter, long call)
{
	struct walk walk = {call, filter->len, {HOLDS_ANYTHING}};

	/* The kernel refuses a longer one. */
	for (size_t idx = 0; idx < walk.length && walk.length <= BPF_MAXINSNS; idx++) {
		const struct sock_filter step = filter->filter[idx];

		if (!walk.reached[idx])
			continue;
		if (BPF_CLASS(step.code) == BPF_JMP)
			follow_jump(&walk, step, idx);
		else if (BPF_CLASS(step.code) != BPF_RET)
			reach(&walk, idx + 1, loaded_by(step));
		else if (may_signal(step))
			return true;
	}
	return false;
}

void lttng_ust_private_sandbox_enter(const struct sock_fprog *filter)
{
	__atomic_store_n(&is_sandboxed, true, __ATOMIC_SEQ_CST);
	for (long call = 0; filter && call < CALL_COUNT; call++) {
		if (lttng_ust_private_filter_may_kill(filter, call))
			__atomic_store_n(&is_fatal[call], true, __ATOMIC_SEQ_CST);
	}
}

bool lttng_ust_private_is_sandboxed(void)
{
	return __atomic_load_n(&is_sandboxed, __ATOMIC_RELAXED);
}

bool lttng_ust_private_sandbox_permits(long call)
{
	return call < CALL_COUNT && !__atomic_load_n(&is_fatal[call], __ATOMIC_RELAXED);
}
