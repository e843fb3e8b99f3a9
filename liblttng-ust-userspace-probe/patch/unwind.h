/*
 * Shows our code to unwinders, for cancellation, exceptions and backtrace().
 *
 * They ask _dl_find_object() for the tables of an address, so that is wrapped. Registering with
 * libgcc would miss a program's own copy of it, and make every exception take one lock.
 */
#ifndef PROBE_PATCH_UNWIND_H
#define PROBE_PATCH_UNWIND_H

#include <stdbool.h>
#include <stdint.h>

#include "common/base/compiler.h"

struct unwind_piece {
	uintptr_t start;
	uintptr_t end;
	uintptr_t origin;     /* in the object that it serves */
	void *table;          /* in the form of .eh_frame_hdr; never freed */
	const bool *is_there; /* for a piece that may be removed, or NULL */
};

/* The caller serializes this. Returns 0 or -ENOMEM. */
int unwind_add(const struct unwind_piece *piece) MUST_CHECK;

/* Gives the wrapper, which passes on to `next`. 0 where the C library has no such function. */
uintptr_t unwind_wrap(uintptr_t next);

#endif
