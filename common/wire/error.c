#include <string.h>

#include <lttng/ust-error.h>

#define AT(code) [(code)-LTTNG_UST_ERR]

static const char *const descriptions[LTTNG_UST_ERR_NR - LTTNG_UST_ERR] = {
	AT(LTTNG_UST_ERR) = "Failure of unknown cause",
	AT(LTTNG_UST_ERR_NOENT) = "Nothing found, or nothing left",
	AT(LTTNG_UST_ERR_EXIST) = "Already present",
	AT(LTTNG_UST_ERR_INVAL) = "Wrong argument",
	AT(LTTNG_UST_ERR_PERM) = "Not allowed now",
	AT(LTTNG_UST_ERR_NOSYS) = "The application lacks this command",
	AT(LTTNG_UST_ERR_EXITING) = "The application is ending",
	AT(LTTNG_UST_ERR_INVAL_MAGIC) = "The peer is not a tracer",
	AT(LTTNG_UST_ERR_INVAL_SOCKET_TYPE) = "The peer opened the wrong kind of socket",
	AT(LTTNG_UST_ERR_UNSUP_MAJOR) = "The peer runs another tracer library",
	AT(LTTNG_UST_ERR_PEERCRED) = "The peer's identity is unavailable",
	AT(LTTNG_UST_ERR_PEERCRED_PID) = "The peer is in an unrelated PID namespace",
};

const char *lttng_ust_strerror(int code)
{
	const unsigned int number = code < 0 ? -(unsigned int)code : (unsigned int)code;
	const char *text = NULL;

	if (number < LTTNG_UST_ERR)
		text = strerrordesc_np((int)number);
	else if (number < LTTNG_UST_ERR_NR)
		text = descriptions[number - LTTNG_UST_ERR];
	return text ? text : descriptions[0];
}
