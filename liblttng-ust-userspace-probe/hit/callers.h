/*
 * Whose return addresses may be replaced by stubs.
 *
 * A runtime that collects garbage or handles its own exceptions walks its stack, and looks each
 * return address up in tables of its own. Its code is generated, or else has no unwind tables
 * although the rest of its object has, or else has its return addresses listed in the data.
 * Assembly written by hand often lacks those tables too. It is told apart by being short, and by
 * keeping its stack pointer to itself.
 */
#ifndef PROBE_HIT_CALLERS_H
#define PROBE_HIT_CALLERS_H

#include "liblttng-ust-userspace-probe/patch/image.h"

/* The code of one loaded object. It is never freed, since any thread may be reading it. */
struct callers;

/* The caller serializes these three. The first gives NULL when memory ran out. */
struct callers *callers_add(uintptr_t bias, const Elf64_Phdr *segments, size_t count);
void callers_remove(struct callers *callers);

/* Takes the sorted file addresses to which the object's data says that calls return. */
void callers_set_listed(struct callers *callers, struct addresses listed);

/* Async-signal-safe, and keeps the registers that a gate does not save. */
bool callers_accept_stub(uintptr_t return_address);

#endif
