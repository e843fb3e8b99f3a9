/* Whether a thread is at a place where it can call pthread_create(): outside the allocator and
 * loader. */
#ifndef CLI_ATTACH_SAFE_H
#define CLI_ATTACH_SAFE_H

#include <sys/user.h>

#include "cli/attach/target.h"

/* What stopping a thread would cost the program, judged without stopping it. The best is first. */
enum disturbance {
	DISTURBS_NOTHING, /* it is a thread of the tracer's own */
	DISTURBS_A_WAIT,  /* which goes on exactly where it was */
	DISTURBS_WORK,
	DISTURBS_A_TIMEOUT, /* which starts again */
	DISTURBS_TOO_MUCH,
};

enum disturbance safe_disturbance(pid_t tid);

/* Which code may hold a lock. Worked out beforehand, so that no thread is held meanwhile. */
struct hazards {
	const struct target *target;
	bool *is_hazard; /* for each module; for free() */
	uint64_t caught_signals;
};

struct hazards safe_find_hazards(const struct target *target);

/* For a thread that is stopped. */
bool safe_to_borrow(const struct hazards *hazards, pid_t tid,
		    const struct user_regs_struct *registers, uint64_t blocked_signals);

#endif
