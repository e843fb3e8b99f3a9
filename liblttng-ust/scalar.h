/* Storing a number whose size is known only at run time. Each needs 8 bytes of room. */
#ifndef LIBLTTNG_UST_SCALAR_H
#define LIBLTTNG_UST_SCALAR_H

#include <stdint.h>
#include <string.h>

static inline unsigned char *scalar_put_integer(unsigned char *cursor, uint64_t value, size_t size)
{
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
	value <<= 64 - 8 * size;
#endif
	memcpy(cursor, &value, sizeof(value));
	return cursor + size;
}

static inline unsigned char *scalar_put_float(unsigned char *cursor, double value, size_t size)
{
	if (size == sizeof(float))
		memcpy(cursor, &(float){(float)value}, sizeof(float));
	else
		memcpy(cursor, &value, sizeof(value));
	return cursor + size;
}

#endif
