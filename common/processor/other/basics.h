/* A processor that has no port, and what each name means for one that has. */
#ifndef COMMON_PROCESSOR_OTHER_BASICS_H
#define COMMON_PROCESSOR_OTHER_BASICS_H

#include "common/processor/other/plain.h"

/* Its number in ELF files, in seccomp filters (0 if unknown), and among the kinds of relocation. */
#define PROCESSOR_ELF_MACHINE EM_NONE
#define PROCESSOR_AUDIT_ARCH 0
#define PROCESSOR_IS_IMPORT(type) false

#define PROCESSOR_VDSO_GETTIME "__vdso_clock_gettime"
#define PROCESSOR_LARGEST_PAGE 65536

/* Whether it has restartable sequences, and whether those can commit with no atomic operation. */
#define PROCESSOR_HAS_RSEQ 0
#define PROCESSOR_HAS_UNLOCKED_COMMIT 0

/*
 * A counter that all CPUs share, and that ticks at a constant rate. The kernel lists it among its
 * clock sources by the first name. Its fingerprint differs between processors, so that an emulated
 * program does not mix its own ticks into a recorder's.
 */
#define PROCESSOR_HAS_COUNTER 0
#define PROCESSOR_COUNTER_SOURCE ""
#define PROCESSOR_COUNTER_TITLE ""
#define PROCESSOR_COUNTER_FINGERPRINT 4

/* It may be read before earlier instructions are done, unless processor_finish() comes between. */
static ALWAYS_INLINE uint64_t processor_counter(void)
{
	return 0;
}

static ALWAYS_INLINE void processor_finish(void)
{
}

/* The frequency that the system states, or 0. */
static inline uint64_t processor_counter_hz(void)
{
	return 0;
}

/* A function to end with, loaded straight into the register that the jump needs. */
#define PROCESSOR_JUMP_TARGET(function) (function)

/* For the body of a loop that waits. */
static ALWAYS_INLINE void processor_relax(void)
{
}

#endif
