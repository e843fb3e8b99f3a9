/* What x86_64.h has, for other processors. Nothing is patched here, so nothing is hit. */
#ifndef PROBE_PROCESSOR_UNSUPPORTED_H
#define PROBE_PROCESSOR_UNSUPPORTED_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ARCH_FRAME 0

/* The program's registers at a hit, in the processor's own numbering. */
struct arch_registers {
	uint64_t vector[1][2];
	uint64_t general[1];
};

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

static inline bool arch_try_copy(void *to __attribute__((unused)),
				 uintptr_t from __attribute__((unused)),
				 size_t size __attribute__((unused)))
{
	return false;
}

#endif
