/* Names for the processor that the code is compiled for. */
#ifndef LTTNG_UST_ARCH_H
#define LTTNG_UST_ARCH_H

#if defined(__x86_64__) || defined(__i386__)
#define LTTNG_UST_ARCH_X86 1
#elif defined(__aarch64__)
#define LTTNG_UST_ARCH_AARCH64 1
#elif defined(__arm__)
#define LTTNG_UST_ARCH_ARM 1
#elif defined(__riscv)
#define LTTNG_UST_ARCH_RISCV 1
#elif defined(__powerpc__)
#define LTTNG_UST_ARCH_PPC 1
#elif defined(__s390__)
#define LTTNG_UST_ARCH_S390 1
#elif defined(__mips__)
#define LTTNG_UST_ARCH_MIPS 1
#else
#define LTTNG_UST_ARCH_UNKNOWN 1
#endif

/* Members of those families. */
#if defined(__x86_64__)
#define LTTNG_UST_ARCH_AMD64 1
#elif defined(__powerpc64__)
#define LTTNG_UST_ARCH_PPC64 1
#elif defined(__ARM_ARCH_7A__)
#define LTTNG_UST_ARCH_ARMV7 1
#endif

#if defined(LTTNG_UST_ARCH_X86) || defined(LTTNG_UST_ARCH_PPC)
#define LTTNG_UST_ARCH_HAS_EFFICIENT_UNALIGNED_ACCESS 1
#endif

#endif
