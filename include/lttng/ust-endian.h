/* The host's byte order. */
#ifndef LTTNG_UST_ENDIAN_H
#define LTTNG_UST_ENDIAN_H

#include <byteswap.h>
#include <endian.h>

#define LTTNG_UST_BIG_ENDIAN __ORDER_BIG_ENDIAN__
#define LTTNG_UST_LITTLE_ENDIAN __ORDER_LITTLE_ENDIAN__
#define LTTNG_UST_BYTE_ORDER __BYTE_ORDER__
#define LTTNG_UST_FLOAT_WORD_ORDER __BYTE_ORDER__

#define lttng_ust_bswap_16(value) __builtin_bswap16(value)
#define lttng_ust_bswap_32(value) __builtin_bswap32(value)
#define lttng_ust_bswap_64(value) __builtin_bswap64(value)

#endif
