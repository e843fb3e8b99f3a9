/* aarch64. common/processor/other/ says what each name means. */
#ifndef COMMON_PROCESSOR_AARCH64_BASICS_H
#define COMMON_PROCESSOR_AARCH64_BASICS_H

#include "common/processor/other/plain.h"

#define PROCESSOR_ELF_MACHINE EM_AARCH64
#define PROCESSOR_AUDIT_ARCH AUDIT_ARCH_AARCH64
#define PROCESSOR_IS_IMPORT(type) ((type) == R_AARCH64_JUMP_SLOT || (type) == R_AARCH64_GLOB_DAT)

#define PROCESSOR_VDSO_GETTIME "__kernel_clock_gettime"
#define PROCESSOR_LARGEST_PAGE 65536

#define PROCESSOR_HAS_RSEQ 1
#define PROCESSOR_HAS_UNLOCKED_COMMIT 0

/* The virtual count. On a core where that is faulty, the kernel traps the read and mends it. */
#define PROCESSOR_HAS_COUNTER 1
#define PROCESSOR_COUNTER_SOURCE "arch_sys_counter"
#define PROCESSOR_COUNTER_TITLE "Generic Timer"
#define PROCESSOR_COUNTER_FINGERPRINT 3

#define PROCESSOR_JUMP_TARGET(function) \
	({ \
		register __typeof__(*(function)) *target __asm__("x16") = (function); \
		__asm__("" : "+r"(target)); \
		target; \
	})

static ALWAYS_INLINE uint64_t processor_counter(void)
{
	uint64_t ticks;

	__asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
	return ticks;
}

static ALWAYS_INLINE void processor_finish(void)
{
	__asm__ volatile("isb" : : : "memory");
}

static inline uint64_t processor_counter_hz(void)
{
	uint64_t hz;

	__asm__ volatile("mrs %0, cntfrq_el0" : "=r"(hz));
	return hz;
}

static ALWAYS_INLINE void processor_relax(void)
{
	__asm__ volatile("yield");
}

#endif
