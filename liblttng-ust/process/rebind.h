/* Putting the wrappers of interpose.c into effect where the loader has not. */
#ifndef LIBLTTNG_UST_PROCESS_REBIND_H
#define LIBLTTNG_UST_PROCESS_REBIND_H

#include "liblttng-ust/process/interpose.h"

/* From the constructor, after interpose_init(). */
void rebind_wrappers(void);

/* The same for a wrapper of another library's, from that one's constructor. */
EXPORT void lttng_ust_private_rebind(const struct wrapper *wrapper);

#endif
