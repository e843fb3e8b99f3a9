/*
 * An unused stream class for CTF 2 metadata that has none.
 *
 * A process that dies before it has declared a channel leaves such metadata, and Babeltrace then
 * refuses every trace of the folder.
 */
#ifndef LIBLTTNG_UST_CTL_CORE_IDLE_CLASS_H
#define LIBLTTNG_UST_CTL_CORE_IDLE_CLASS_H

#include <stddef.h>

struct idle_class {
	char text[512]; /* the fragment, or empty if none is due */
};

/* `metadata` is all that the consumer has yet to write. Only its start in CTF 2 changes `class`. */
void idle_class_prepare(struct idle_class *class, const char *metadata, size_t length);

#endif
