/*
 * See lttng-ust-helpers(7).
 *
 * Contract: exported symbols. They never change.
 */
#ifndef LTTNG_UST_LIBC_WRAPPER_H
#define LTTNG_UST_LIBC_WRAPPER_H

#ifdef __cplusplus
extern "C" {
#endif

/* Makes liblttng-ust-libc-wrapper find the real allocator now. Without it, does nothing. */
__attribute__((__visibility__("default"))) void lttng_ust_libc_wrapper_malloc_ctor(void);

#ifdef __cplusplus
}
#endif

#endif
