/* Checking what an application says it has captured, since clients decode it on trust. */
#ifndef LIBLTTNG_UST_CTL_CORE_CAPTURES_H
#define LIBLTTNG_UST_CTL_CORE_CAPTURES_H

#include <stdbool.h>
#include <stddef.h>

/* Whether the bytes are a MessagePack array of `count` values of the kinds that we write. */
bool captures_are_valid(const unsigned char *bytes, size_t size, size_t count, bool takes_blobs);

#endif
