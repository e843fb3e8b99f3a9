/*
 * The restartable sequences of x86-64. common/ring/rseq.h says what they do.
 *
 * An unlocked cmpxchg is a load and a store that no interrupt can come between. Other CPUs can,
 * which ring_seal() deals with. This processor keeps stores in order, so the commit needs no fence.
 */
#ifndef COMMON_PROCESSOR_X86_64_SEQUENCES_H
#define COMMON_PROCESSOR_X86_64_SEQUENCES_H

#define RING_RSEQ_SIGNATURE 0x53053053

/* A compiler that may not use them refuses to hear of them. */
#ifdef __SSE__
#define RING_VECTOR_CLOBBERS "xmm0", "xmm1",
#else
#define RING_VECTOR_CLOBBERS
#endif

/* clang-format off */

/*
 * Starts a sequence that ends at label 2, and jumps to the C label `aborted` if interrupted.
 * Leaves the CPU's number in eax.
 */
#define RING_SEQUENCE_BEGIN \
	".pushsection __rseq_cs, \"aw\"\n\t" \
	".balign 32\n" \
	"3:	.long 0, 0\n\t" \
	".quad 1f, 2f - 1f, 4f\n\t" \
	".popsection\n\t" \
	"mov %[rseq], %%r11\n\t" \
	"lea 3b(%%rip), %%rax\n\t" \
	"mov %%rax, 8(%%r11)\n" \
	"1:	mov 4(%%r11), %%eax\n\t"

/*
 * Follows the cmpxchg. A signal that interrupts the sequence finds the thread at label 4, so that
 * stays within the function, where unwind tables cover it.
 */
#define RING_SEQUENCE_END(on_failure) \
	"2:	je 7f\n\t" \
	"jmp %l[" on_failure "]\n\t" \
	".byte 0x0f, 0xb9, 0x3d\n\t" \
	".long 0x53053053\n" \
	"4:	jmp %l[aborted]\n" \
	"7:"

/*
 * Checks that the event may go, and fills in the spare note. Leaves the tail in rax, the ring's
 * control block in r11, and the offset of the event from it in r10.
 */
#define RING_SEQUENCE_PLACE(plus_size) \
	"cmp %c[ring_count](%[fast]), %%eax\n\t" \
	"jae %l[aborted]\n\t" \
	"mov %c[controls](%[fast]), %%r11\n\t" \
	"mov (%%r11, %%rax, 8), %%r11\n\t" \
	"mov %c[tail](%%r11), %%rax\n\t" \
	\
	/* One test: the event ends in the head's packet, which is lent, and nothing is frozen. */ \
	"lea %c[slack](%%rax" plus_size "), %%r10\n\t" \
	"xor %c[head](%%r11), %%r10\n\t" \
	"test %%r10, %c[packet_mask](%[fast])\n\t" \
	"jnz %l[aborted]\n\t" \
	\
	/* rdx: -1 or 0, by the parity. */ \
	"cqto\n\t" \
	"mov %[time], %%r10\n\t" \
	"sub %c[notes] + 8(%%r11, %%rdx, 8), %%r10\n\t" \
	"cmp %c[gap_limit](%[fast]), %%r10\n\t" \
	"jae %l[aborted]\n\t" \
	"mov %c[notes] + 24(%%r11, %%rdx, 8), %%r10\n\t" \
	"inc %%r10\n\t" \
	"not %%rdx\n\t" \
	"mov %[time], %c[notes] + 8(%%r11, %%rdx, 8)\n\t" \
	"mov %%r10, %c[notes] + 24(%%r11, %%rdx, 8)\n\t" \
	\
	"mov %c[lane_mask](%[fast]), %%r10\n\t" \
	"and %%rax, %%r10\n\t" \
	"add %c[data_off](%[fast]), %%r10\n\t" \
	/* Takes the next page's TLB miss early, and the lines that the reader last held. */ \
	"prefetchw 512(%%r11, %%r10)\n\t"

/* These two write the header and the prefix. The body then goes at `body_off` from r11 + r10. */
#define RING_SEQUENCE_ANY_PREFIX \
	"mov %c[time_scale](%[fast]), %%rdx\n\t" \
	"imul %[time], %%rdx\n\t" \
	"or %c[id_bits](%[fast]), %%rdx\n\t" \
	"mov %%rdx, (%%r11, %%r10)\n\t" \
	"add %c[header_size](%[fast]), %%r10\n\t" \
	"mov %c[prefix_off](%[fast]), %%rdx\n\t" \
	"movups (%[base], %%rdx), %%xmm0\n\t" \
	"movups 16(%[base], %%rdx), %%xmm1\n\t" \
	"movzbl 32(%[base], %%rdx), %%edx\n\t" \
	"movups %%xmm0, (%%r11, %%r10)\n\t" \
	"movups %%xmm1, 16(%%r11, %%r10)\n\t" \
	"mov %%dl, 32(%%r11, %%r10)\n\t" \
	"add %c[prefix_size](%[fast]), %%r10\n\t"

_Static_assert(RING_MAX_PREFIX_SIZE == 33, "the copy above has this size");

#define RING_SEQUENCE_USUAL_PREFIX \
	"imul %[time_scale], %[time], %%rdx\n\t" \
	"or %c[id_bits](%[fast]), %%rdx\n\t" \
	"mov %%rdx, (%%r11, %%r10)\n\t" \
	"mov %[prefix], %%rdx\n\t" \
	"mov %%rdx, %c[body_off] - 8(%%r11, %%r10)\n\t"

/* These write the body, and leave the new tail in r10. */
#define RING_SEQUENCE_WORD \
	"mov %[word], %c[body_off](%%r11, %%r10)\n\t" \
	"mov %c[word_step](%[fast]), %%r10\n\t" \
	"add %%rax, %%r10\n\t"

#define RING_SEQUENCE_PAIR \
	"mov %[first], %c[body_off](%%r11, %%r10)\n\t" \
	"add %c[last_word_off](%[fast]), %%r10\n\t" \
	RING_SEQUENCE_WORD

#define RING_SEQUENCE_BYTES \
	"add %%r11, %%r10\n\t" \
	"movups (%[body]), %%xmm0\n\t" \
	"movups 16(%[body]), %%xmm1\n\t" \
	"movups %%xmm0, %c[body_off](%%r10)\n\t" \
	"movups %%xmm1, %c[body_off] + 16(%%r10)\n\t" \
	"mov %[size], %%rdx\n\t" \
	"sub $32, %%rdx\n\t" \
	"jle 6f\n" \
	/* The rest goes from the end backwards, and may overlap what is there. */ \
	"5:	movups 16(%[body], %%rdx), %%xmm0\n\t" \
	"movups %%xmm0, %c[body_off] + 16(%%r10, %%rdx)\n\t" \
	"sub $16, %%rdx\n\t" \
	"jg 5b\n" \
	"6:	lea (%%rax, %[size]), %%r10\n\t" \
	"add %c[step](%[fast]), %%r10\n\t"

#define RING_FAST_OFFSET(member) [member] "i"(offsetof(struct ring_fast, member))
#define RING_CONTROL_OFFSET(member) [member] "i"(offsetof(struct ring_control, member))
#define RING_APPEND_OFFSET(member) [member] "i"(offsetof(struct ring_append, member))

/* ORDER(commit), release half. */
#define RING_SEQUENCE(text, lock, ...) \
	__asm__ goto(RING_SEQUENCE_BEGIN text \
		     lock "cmpxchg %%r10, %c[tail](%%r11)\n" \
		     RING_SEQUENCE_END("aborted") \
		     : \
		     : [fast] "r"(fast), [rseq] "rm"(rseq), [time] "r"(time), \
		       [slack] "i"(RING_FAST_SLACK), RING_FAST_OFFSET(ring_count), \
		       RING_FAST_OFFSET(controls), RING_FAST_OFFSET(packet_mask), \
		       RING_FAST_OFFSET(lane_mask), RING_FAST_OFFSET(data_off), \
		       RING_FAST_OFFSET(gap_limit), RING_FAST_OFFSET(id_bits), \
		       RING_CONTROL_OFFSET(head), RING_CONTROL_OFFSET(tail), \
		       RING_CONTROL_OFFSET(notes), __VA_ARGS__ \
		     : "rax", "rdx", "r10", "r11", RING_VECTOR_CLOBBERS "cc", "memory" \
		     : aborted)

/* A macro for each prefix, since the instructions need their numbers even without optimisation. */
#define RING_WITH_ANY_PREFIX(lock, plus_size, body_text, ...) \
	RING_SEQUENCE(RING_SEQUENCE_PLACE(plus_size) RING_SEQUENCE_ANY_PREFIX body_text, lock, \
		      [base] "r"(base), [body_off] "i"(0), RING_FAST_OFFSET(time_scale), \
		      RING_FAST_OFFSET(header_size), RING_FAST_OFFSET(prefix_off), \
		      RING_FAST_OFFSET(prefix_size), __VA_ARGS__)

#define RING_WITH_USUAL_PREFIX(bytes, time_bits, plus_size, body_text, ...) \
	RING_SEQUENCE(RING_SEQUENCE_PLACE(plus_size) RING_SEQUENCE_USUAL_PREFIX body_text, "", \
		      [prefix] "m"(*(const uint64_t *)base), [body_off] "i"((bytes) + 8), \
		      [time_scale] "i"(1 << (8 * (bytes) - (time_bits))), __VA_ARGS__)

#define RING_IN_MANNER(...) \
	do { \
		if (manner == RING_MANNER_USUAL_COMPACT) \
			RING_WITH_USUAL_PREFIX(CTF_COMPACT_SIZE, CTF_COMPACT_TIME_BITS, __VA_ARGS__); \
		else if (manner == RING_MANNER_USUAL_LARGE) \
			RING_WITH_USUAL_PREFIX(CTF_LARGE_SIZE, 32, __VA_ARGS__); \
		else if (manner == RING_MANNER_UNLOCKED) \
			RING_WITH_ANY_PREFIX("", __VA_ARGS__); \
		else \
			RING_WITH_ANY_PREFIX("lock ", __VA_ARGS__); \
	} while (0)

static ALWAYS_INLINE bool ring_sequence_bytes(enum ring_manner manner, const struct ring_fast *fast,
					      struct rseq *rseq, uint64_t time, const void *base,
					      const unsigned char *body, size_t size)
{
	RING_IN_MANNER(", %[size]", RING_SEQUENCE_BYTES, [body] "r"(body), [size] "r"(size),
		       RING_FAST_OFFSET(step));
	return true;
aborted:
	return false;
}

static ALWAYS_INLINE bool ring_sequence_word(enum ring_manner manner, const struct ring_fast *fast,
					     struct rseq *rseq, uint64_t time, const void *base,
					     uint64_t word)
{
	RING_IN_MANNER("", RING_SEQUENCE_WORD, [word] "r"(word), RING_FAST_OFFSET(word_step));
	return true;
aborted:
	return false;
}

static ALWAYS_INLINE bool ring_sequence_pair(enum ring_manner manner, const struct ring_fast *fast,
					     struct rseq *rseq, uint64_t time, const void *base,
					     uint64_t first, uint64_t word)
{
	RING_IN_MANNER("", RING_SEQUENCE_PAIR, [first] "r"(first), [word] "r"(word),
		       RING_FAST_OFFSET(last_word_off), RING_FAST_OFFSET(word_step));
	return true;
aborted:
	return false;
}

static inline enum ring_step ring_sequence_planned(uint32_t cpu, struct rseq *rseq,
						   const struct ring_append *append)
{
	__asm__ goto(RING_SEQUENCE_BEGIN
		     "cmp %[cpu], %%eax\n\t"
		     "jne %l[moved]\n\t"
		     "mov %c[word](%[append]), %%r11\n\t"
		     "mov %c[expected](%[append]), %%rax\n\t"
		     "cmp %%rax, (%%r11)\n\t"
		     "jne %l[moved]\n\t"
		     "mov %c[notes](%[append]), %%rdi\n\t"
		     "mov %c[spare_idx](%[append]), %%rsi\n\t"
		     "mov %c[note](%[append]), %%rcx\n\t"
		     "mov %%rcx, (%%rdi, %%rsi, 8)\n\t"
		     "mov %c[note] + 8(%[append]), %%rcx\n\t"
		     "mov %%rcx, 16(%%rdi, %%rsi, 8)\n\t"
		     "mov %c[to](%[append]), %%rdi\n\t"
		     "mov %c[from](%[append]), %%rsi\n\t"
		     "mov %c[size](%[append]), %%rcx\n\t"
		     "rep movsb\n\t"
		     "mov %c[next](%[append]), %%rcx\n\t"
		     "mov %c[copy](%[append]), %%rdi\n\t"
		     "mov %%rcx, (%%rdi)\n\t"
		     "lock cmpxchg %%rcx, (%%r11)\n"
		     RING_SEQUENCE_END("moved")
		     :
		     : [rseq] "rm"(rseq), [cpu] "r"(cpu), [append] "r"(append),
		       RING_APPEND_OFFSET(word), RING_APPEND_OFFSET(expected),
		       RING_APPEND_OFFSET(next), RING_APPEND_OFFSET(copy), RING_APPEND_OFFSET(note),
		       RING_APPEND_OFFSET(notes), RING_APPEND_OFFSET(spare_idx), RING_APPEND_OFFSET(to),
		       RING_APPEND_OFFSET(from), RING_APPEND_OFFSET(size)
		     : "rax", "rcx", "rsi", "rdi", "r11", "cc", "memory"
		     : aborted, moved);
	return RING_STEP_DONE;
aborted:
	return RING_STEP_ABORTED;
moved:
	return RING_STEP_RETRY;
}

/* clang-format on */

#endif
