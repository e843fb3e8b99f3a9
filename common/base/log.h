/* Diagnostics, served by liblttng-ust-common. Both keep errno and take no lock. */
#ifndef COMMON_BASE_LOG_H
#define COMMON_BASE_LOG_H

#include "common/base/compiler.h"

/* One line on standard error, only when LTTNG_UST_DEBUG is set. */
EXPORT void lttng_ust_log_debug(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* One line on standard error, always: for a failure of something the user asked for. */
EXPORT void lttng_ust_log_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
