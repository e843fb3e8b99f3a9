/* BOTH() records a marker, and prints in hexadecimal what snprintf() makes of the same. */
#include <errno.h>
#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <sys/types.h>

#include <lttng/marker.h>

static char printed[1 << 18];

static inline void print_hex(int length)
{
	for (int i = 0; i < length; i++)
		printf("%02x", (unsigned char)printed[i]);
	puts(length < 0 ? "failed" : "");
}

#define BOTH(error, ...) \
	do { \
		errno = (error); \
		lttng_ust_marker(random, case, __VA_ARGS__); \
		print_hex(snprintf(printed, sizeof(printed), __VA_ARGS__)); \
	} while (0)
