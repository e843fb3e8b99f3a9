/* The restartable sequences of x86-64. Only rseq.h includes this. */
#ifndef COMMON_RING_RSEQ_X86_64_H
#define COMMON_RING_RSEQ_X86_64_H

#define RING_HAS_RSEQ 1
#define RING_RSEQ_SIGNATURE 0x53053053

/* Starts a sequence that ends at label 2, and jumps to the C label `aborted` if interrupted. */
#define RING_RSEQ_BEGIN \
	".pushsection __rseq_cs, \"aw\"\n\t" \
	".balign 32\n" \
	"3:	.long 0, 0\n\t" \
	".quad 1f, 2f - 1f, 4f\n\t" \
	".popsection\n\t" \
	".pushsection __rseq_failure, \"ax\"\n\t" \
	".byte 0x0f, 0xb9, 0x3d\n\t" \
	".long 0x53053053\n" \
	"4:	jmp %l[aborted]\n\t" \
	".popsection\n\t" \
	"lea 3b(%%rip), %%rax\n\t" \
	"mov %%rax, 8(%[rseq])\n" \
	"1:\n\t"

/*
 * rax: the head. r11: the ring's control block. The prefetch keeps the next page's TLB miss, and
 * the lines that the reader last held, out of the way of the locked swap.
 */
/* clang-format off */
#define RING_RSEQ_APPEND \
	RING_RSEQ_BEGIN \
	"mov 4(%[rseq]), %%eax\n\t" \
	"cmp %c[ring_count](%[fast]), %%eax\n\t" \
	"jae %l[aborted]\n\t" \
	"mov %c[controls](%[fast]), %%r11\n\t" \
	"mov (%%r11, %%rax, 8), %%r11\n\t" \
	"mov %c[head](%%r11), %%rax\n\t" \
	\
	"mov %c[fit_mask](%[fast]), %%r10\n\t" \
	"and %%rax, %%r10\n\t" \
	"add %[size], %%r10\n\t" \
	"cmp %c[fit_limit](%[fast]), %%r10\n\t" \
	"ja %l[aborted]\n\t" \
	\
	/* The other flags are clear, so this is the parity times a note's size. */ \
	"mov %%rax, %%r10\n\t" \
	"shr $59, %%r10\n\t" \
	"mov %[time], %%r9\n\t" \
	"sub %c[notes](%%r11, %%r10), %%r9\n\t" \
	"shr %[time_bits], %%r9\n\t" \
	"jnz %l[aborted]\n\t" \
	"mov %c[notes] + 8(%%r11, %%r10), %%r9\n\t" \
	"inc %%r9\n\t" \
	"xor $16, %%r10d\n\t" \
	"mov %[time], %c[notes](%%r11, %%r10)\n\t" \
	"mov %%r9, %c[notes] + 8(%%r11, %%r10)\n\t" \
	\
	"mov %c[lane_mask](%[fast]), %%r10\n\t" \
	"and %%rax, %%r10\n\t" \
	"add %c[data_off](%[fast]), %%r10\n\t" \
	"add %%r11, %%r10\n\t" \
	"prefetchw 512(%%r10)\n\t" \
	"imul %[time_scale], %[time], %%r9\n\t" \
	"or %[id_bits], %%r9\n\t" \
	"mov %%r9, (%%r10)\n\t" \
	"movups (%[body]), %%xmm0\n\t" \
	"movups %%xmm0, %c[header_size](%%r10)\n\t" \
	"cmp $16, %[size]\n\t" \
	"jbe 6f\n\t" \
	"mov $16, %%r9d\n" \
	"5:	movups (%[body], %%r9), %%xmm0\n\t" \
	"movups 16(%[body], %%r9), %%xmm1\n\t" \
	"movups %%xmm0, %c[header_size](%%r10, %%r9)\n\t" \
	"movups %%xmm1, %c[header_size] + 16(%%r10, %%r9)\n\t" \
	"add $32, %%r9\n\t" \
	"cmp %[size], %%r9\n\t" \
	"jb 5b\n" \
	\
	"6:	lea %c[header_size](%%rax, %[size]), %%r10\n\t" \
	"btc $63, %%r10\n\t" \
	"lock cmpxchg %%r10, %c[head](%%r11)\n" \
	"2:	jne %l[aborted]"
/* clang-format on */

/*
 * Defines a function that appends a header of `bytes` bytes, `*id_bits` and then the time, and the
 * body to the current CPU's ring. It fails unless the route is 0, the event fits, and `time` is
 * less than 2^bits after the last event's. A macro, since the instructions need both numbers even
 * without optimisation.
 */
#define RING_DEFINE_APPEND(name, bytes, bits) \
	static ALWAYS_INLINE bool name(const struct ring_fast *fast, struct rseq *rseq, \
				       uint64_t time, const uint64_t *id_bits, \
				       const unsigned char *body, size_t size) \
	{ \
		__asm__ goto(RING_RSEQ_APPEND \
			     : \
			     : [fast] "r"(fast), [rseq] "r"(rseq), [time] "r"(time), \
			       [time_bits] "i"(bits), [id_bits] "m"(*id_bits), \
			       [time_scale] "i"(1 << (8 * (bytes) - (bits))), \
			       [header_size] "i"(bytes), [body] "r"(body), [size] "r"(size), \
			       [ring_count] "i"(offsetof(struct ring_fast, ring_count)), \
			       [controls] "i"(offsetof(struct ring_fast, controls)), \
			       [fit_mask] "i"(offsetof(struct ring_fast, fit_mask)), \
			       [fit_limit] "i"(offsetof(struct ring_fast, fit_limit)), \
			       [lane_mask] "i"(offsetof(struct ring_fast, lane_mask)), \
			       [data_off] "i"(offsetof(struct ring_fast, data_off)), \
			       [head] "i"(offsetof(struct ring_control, head)), \
			       [notes] "i"(offsetof(struct ring_control, notes)) \
			     : "rax", "r9", "r10", "r11", "xmm0", "xmm1", "cc", "memory" \
			     : aborted); \
		return true; \
aborted: \
		return false; \
	}

#endif
