/* Shortcuts that a processor may have, for one that has not. */
#ifndef COMMON_PROCESSOR_OTHER_PLAIN_H
#define COMMON_PROCESSOR_OTHER_PLAIN_H

/* Reading a perf counter with no system call. */
#define PROCESSOR_HAS_PMC 0
#define processor_pmc(idx) 0

/* Where a variadic function has saved its registers, if they lie as a marker's plan expects. */
#define PROCESSOR_HAS_SAVED_ARGUMENTS 0
#define processor_saved_arguments(args) NULL

/* These two are for a word that only the calling thread writes. */
static ALWAYS_INLINE bool processor_has_low_half(const unsigned long *word)
{
	return (uint32_t)ONCE(*word);
}

static ALWAYS_INLINE void processor_decrement(unsigned long *word)
{
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	ONCE(*word)--;
}

#endif
