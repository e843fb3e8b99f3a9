/*
 * A strip holds a thread's identity again and again, so that every order of those four contexts is
 * somewhere on it, in one piece. An event then copies its contexts in one go.
 */
#ifndef LIBLTTNG_UST_CONTEXT_STRIP_H
#define LIBLTTNG_UST_CONTEXT_STRIP_H

#include <stdbool.h>
#include <stddef.h>

#include "common/schema/contexts.h"

/* With room at the end for a copy that reads too much. It starts with vpid and vtid. */
#define STRIP_SIZE 288

struct thread_identity;

struct strip_part {
	size_t off;
	size_t size;
};

/* Async-signal-safe. */
void strip_fill(unsigned char strip[STRIP_SIZE], const struct thread_identity *identity);

/* For up to four contexts, all of the identity. It fails only if one comes twice. */
bool strip_find(const enum context_id *ids, size_t count, struct strip_part *part);

#endif
