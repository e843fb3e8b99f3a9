/* Starting the tracer. */
#ifndef LIBLTTNG_UST_INIT_H
#define LIBLTTNG_UST_INIT_H

/* The library's constructor. Further calls do nothing. */
void tracer_start(void);

/* Its parts. */
void fork_init(void);
void interpose_init(void);

#endif
