/* Starting the tracer. */
#ifndef LIBLTTNG_UST_INIT_H
#define LIBLTTNG_UST_INIT_H

#include <stdbool.h>

#include "common/compiler.h"

/* The library's constructor. Further calls do nothing. */
void tracer_start(void);

/* Its parts. */
void fork_init(void);
void interpose_init(void);

/* The probe library's, if loaded. Returns the earlier setting. */
extern EXPORT bool lttng_ust_probes_mute(bool is_muted) __attribute__((weak));

static inline void own_work_end(const bool *was_muted)
{
	if (lttng_ust_probes_mute)
		lttng_ust_probes_mute(*was_muted);
}

/* Until the block ends, probes do not take this thread's calls for the program's. */
#define OWN_WORK \
	const bool was_muted __attribute__((cleanup(own_work_end), unused)) = \
		lttng_ust_probes_mute && lttng_ust_probes_mute(true)

#endif
