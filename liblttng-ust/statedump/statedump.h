/* The lttng_ust_statedump events. */
#ifndef LIBLTTNG_UST_STATEDUMP_H
#define LIBLTTNG_UST_STATEDUMP_H

/* From the library's constructor, before control_start(): reads the environment. */
void statedump_init(void);

/*
 * Emits one dump on the calling thread, without the tracer's lock. The caller has arranged that
 * it reaches one session only.
 */
void statedump_emit(void);

#endif
