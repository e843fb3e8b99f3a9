/*
 * Failures that liblttng-ust-ctl reports beyond those of errno. See lttng-ust-ctl(3).
 *
 * Contract: compiled into daemons. The numbers never change.
 */
#ifndef _LTTNG_UST_ERROR_H /* LTTng-tools has a guard of this name without the underscore */
#define _LTTNG_UST_ERROR_H

#include <limits.h>
#include <unistd.h>

#include <lttng/ust-abi.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Calls return these negated. */
enum lttng_ust_error_code {
	LTTNG_UST_OK = 0,
	LTTNG_UST_ERR = 1024,            /* above every errno; the cause is unknown */
	LTTNG_UST_ERR_NOENT,             /* no such thing, or the end of a list */
	LTTNG_UST_ERR_EXIST,             /* it is there already */
	LTTNG_UST_ERR_INVAL,             /* the application found an argument wrong */
	LTTNG_UST_ERR_PERM,              /* not allowed in the object's state */
	LTTNG_UST_ERR_NOSYS,             /* a command that the application lacks */
	LTTNG_UST_ERR_EXITING,           /* the application is ending */
	LTTNG_UST_ERR_INVAL_MAGIC,       /* the peer is no tracer */
	LTTNG_UST_ERR_INVAL_SOCKET_TYPE, /* neither a command nor a notify socket */
	LTTNG_UST_ERR_UNSUP_MAJOR,       /* the peer is another tracer */
	LTTNG_UST_ERR_PEERCRED,          /* the kernel does not say who the peer is */
	LTTNG_UST_ERR_PEERCRED_PID,      /* the peer has no ID in our PID namespace */
	LTTNG_UST_ERR_NR
};

/* Describes one of these, or an errno, of either sign. The text is static. */
__attribute__((__visibility__("default"))) const char *lttng_ust_strerror(int code);

#ifdef __cplusplus
}
#endif

#endif
