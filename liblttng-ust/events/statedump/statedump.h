/* The lttng_ust_statedump events. */
#ifndef LIBLTTNG_UST_EVENTS_STATEDUMP_STATEDUMP_H
#define LIBLTTNG_UST_EVENTS_STATEDUMP_STATEDUMP_H

/* From the library's constructor. Reads the environment. */
void statedump_init(void);

/*
 * Emits one dump on the calling thread, without the tracer's lock. The caller has arranged that
 * it reaches one session only.
 */
void statedump_emit(void);

/* From a fork() handler, in a child that will not register: readers know objects by process ID. */
void statedump_emit_inherited(void);

#endif
