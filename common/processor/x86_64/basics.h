/* x86-64. common/processor/other/ says what each name means. */
#ifndef COMMON_PROCESSOR_X86_64_BASICS_H
#define COMMON_PROCESSOR_X86_64_BASICS_H

#define PROCESSOR_ELF_MACHINE EM_X86_64
#define PROCESSOR_AUDIT_ARCH AUDIT_ARCH_X86_64
#define PROCESSOR_IS_IMPORT(type) ((type) == R_X86_64_JUMP_SLOT || (type) == R_X86_64_GLOB_DAT)

#define PROCESSOR_VDSO_GETTIME "__vdso_clock_gettime"
#define PROCESSOR_LARGEST_PAGE 4096

#define PROCESSOR_HAS_RSEQ 1
#define PROCESSOR_HAS_UNLOCKED_COMMIT 1

#define PROCESSOR_HAS_COUNTER 1
#define PROCESSOR_COUNTER_SOURCE "tsc"
#define PROCESSOR_COUNTER_TITLE "Time Stamp Counter"
#define PROCESSOR_COUNTER_FINGERPRINT 2

#define PROCESSOR_JUMP_TARGET(function) (function)

#define PROCESSOR_HAS_PMC 1
#define processor_pmc(idx) __builtin_ia32_rdpmc((int)(idx))

#define PROCESSOR_HAS_SAVED_ARGUMENTS 1
#define processor_saved_arguments(args) ((args)->reg_save_area)

static ALWAYS_INLINE uint64_t processor_counter(void)
{
	uint64_t ticks;

	/* The builtin takes an instruction more to get the result out of these registers. */
	__asm__ volatile("rdtsc; shl $32, %%rdx; lea (%%rax, %%rdx), %0"
			 : "=r"(ticks)
			 :
			 : "rax", "rdx", "cc");
	return ticks;
}

static ALWAYS_INLINE void processor_finish(void)
{
	__asm__ volatile("lfence" : : : "memory");
}

static inline uint64_t processor_counter_hz(void)
{
	return 0;
}

static ALWAYS_INLINE void processor_relax(void)
{
	__asm__ volatile("pause");
}

static ALWAYS_INLINE bool processor_has_low_half(const unsigned long *word)
{
	bool is_set;

	__asm__ volatile("cmpl $0, %1" : "=@ccnz"(is_set) : "m"(*word));
	return is_set;
}

static ALWAYS_INLINE void processor_decrement(unsigned long *word)
{
	__asm__ volatile("decq %0" : "+m"(*word) : : "cc", "memory");
}

#endif
