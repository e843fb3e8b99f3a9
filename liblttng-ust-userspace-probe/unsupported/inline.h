/* The part of arch.h that every hit runs. Nothing is patched here, so nothing is hit. */
#ifndef PROBE_UNSUPPORTED_INLINE_H
#define PROBE_UNSUPPORTED_INLINE_H

static inline bool arch_is_sheltered(const struct arch_registers *registers)
{
	return !registers;
}

static inline uintptr_t arch_return_stub(size_t index)
{
	return index;
}

static inline size_t arch_return_index(uintptr_t address)
{
	return address;
}

static inline uintptr_t *arch_return_address(const struct arch_registers *registers)
{
	return (uintptr_t *)registers->general;
}

#endif
