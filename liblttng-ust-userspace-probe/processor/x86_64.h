/* The registers of x86-64, and what every hit does with them. */
#ifndef PROBE_PROCESSOR_X86_64_H
#define PROBE_PROCESSOR_X86_64_H

#include "liblttng-ust-userspace-probe/processor/x86_64-gates.h"

/* No register, but stored as one, so that it is recorded as cheaply: see returns_frame(). */
#define ARCH_FRAME 16

/* The program's registers at a hit, in the processor's own numbering. */
struct arch_registers {
	uint64_t vector[16][2];
	uint64_t general[18]; /* then ARCH_FRAME, and padding */
};

/* True for a hit that sheltered work caused, and false for one in a signal handler above it. */
static inline bool arch_is_sheltered(const struct arch_registers *registers)
{
	return registers->vector[15][0] == SHELTER_MARK;
}

/* The code that serves return_slots[index]. */
static inline uintptr_t arch_return_stub(size_t index)
{
	return (uintptr_t)x86_return_stubs + index * STUB_SIZE;
}

/* The index of the stub that `address` lies in, or RETURN_COUNT and more. */
static inline size_t arch_return_index(uintptr_t address)
{
	return (address - (uintptr_t)x86_return_stubs) / STUB_SIZE;
}

/* Where the return address is at a function's entry, and where it was at its return. */
static inline uintptr_t *arch_return_address(const struct arch_registers *registers)
{
	return (uintptr_t *)registers->general[X86_RSP];
}

/*
 * Copies inside a hardware transaction, where a bad address ends the transaction and raises no
 * signal. False proves nothing: any interrupt ends it too, and many processors have none.
 */
static inline bool arch_try_copy(void *to, uintptr_t from, size_t size)
{
	unsigned status = ~0U; /* only an abort changes it */

	if (!x86_has_transactions)
		return false;
	__asm__ volatile("xbegin 1f; rep movsb; xend; 1:"
			 : "+a"(status), "+D"(to), "+S"(from), "+c"(size)
			 :
			 : "memory");
	return status == ~0U;
}

#endif
