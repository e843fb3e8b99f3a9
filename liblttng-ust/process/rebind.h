/* Putting the wrappers of interpose.c into effect where the loader has not. */
#ifndef LIBLTTNG_UST_PROCESS_REBIND_H
#define LIBLTTNG_UST_PROCESS_REBIND_H

/* From the constructor, after interpose_init(). */
void rebind_wrappers(void);

#endif
