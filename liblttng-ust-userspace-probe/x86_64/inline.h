/* The part of arch.h that every hit runs. */
#ifndef PROBE_X86_64_INLINE_H
#define PROBE_X86_64_INLINE_H

#include "liblttng-ust-userspace-probe/x86_64/gates.h"

static inline bool arch_is_sheltered(const struct arch_registers *registers)
{
	return registers->vector[15][0] == SHELTER_MARK;
}

static inline uintptr_t arch_return_stub(size_t index)
{
	return (uintptr_t)x86_return_stubs + index * STUB_SIZE;
}

static inline size_t arch_return_index(uintptr_t address)
{
	return (address - (uintptr_t)x86_return_stubs) / STUB_SIZE;
}

static inline uintptr_t *arch_return_address(const struct arch_registers *registers)
{
	return (uintptr_t *)registers->general[X86_RSP];
}

#endif
