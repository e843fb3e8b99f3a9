/*
 * The restartable sequences of x86-64. rseq.h says what they do.
 *
 * An unlocked cmpxchg is a load and a store that no interrupt can come between. Other CPUs can,
 * which ring_seal() deals with. This processor keeps stores in order, so the commit needs no fence.
 */
#ifndef COMMON_RING_RSEQ_X86_64_H
#define COMMON_RING_RSEQ_X86_64_H

#define RING_HAS_RSEQ 1
#define RING_HAS_UNLOCKED_COMMIT 1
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
	".pushsection __rseq_failure, \"ax\"\n\t" \
	".byte 0x0f, 0xb9, 0x3d\n\t" \
	".long 0x53053053\n" \
	"4:	jmp %l[aborted]\n\t" \
	".popsection\n\t" \
	"mov %[rseq], %%r11\n\t" \
	"lea 3b(%%rip), %%rax\n\t" \
	"mov %%rax, 8(%%r11)\n" \
	"1:	mov 4(%%r11), %%eax\n\t"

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

#define RING_SEQUENCE_COPY_BYTES \
	"mov %c[time_scale](%[fast]), %%rdx\n\t" \
	"imul %[time], %%rdx\n\t" \
	"or %c[id_bits](%[fast]), %%rdx\n\t" \
	"add %%r11, %%r10\n\t" \
	"mov %%rdx, (%%r10)\n\t" \
	"add %c[header_size](%[fast]), %%r10\n\t" \
	"movups (%[body]), %%xmm0\n\t" \
	"movups %%xmm0, (%%r10)\n\t" \
	"cmp $16, %[size]\n\t" \
	"jbe 6f\n\t" \
	"mov $16, %%edx\n" \
	"5:	movups (%[body], %%rdx), %%xmm0\n\t" \
	"movups 16(%[body], %%rdx), %%xmm1\n\t" \
	"movups %%xmm0, (%%r10, %%rdx)\n\t" \
	"movups %%xmm1, 16(%%r10, %%rdx)\n\t" \
	"add $32, %%rdx\n\t" \
	"cmp %[size], %%rdx\n\t" \
	"jb 5b\n" \
	"6:	lea (%%rax, %[size]), %%r10\n\t" \
	"add %c[step](%[fast]), %%r10\n\t"

#define RING_SEQUENCE_COPY_WORD \
	"imul %[time_scale], %[time], %%rdx\n\t" \
	"or %c[id_bits](%[fast]), %%rdx\n\t" \
	"mov %%rdx, (%%r11, %%r10)\n\t" \
	"movups %[prefix], %c[header_size](%%r11, %%r10)\n\t" \
	"add %c[prefix_size](%[fast]), %%r10\n\t" \
	"mov %[word], %c[header_size](%%r11, %%r10)\n\t" \
	"mov %c[word_step](%[fast]), %%r10\n\t" \
	"add %%rax, %%r10\n\t"

/* r10 holds the new tail. */
#define RING_SEQUENCE_COMMIT(lock) \
	lock "cmpxchg %%r10, %c[tail](%%r11)\n" \
	"2:	jne %l[aborted]"

#define RING_FAST_OFFSET(member) [member] "i"(offsetof(struct ring_fast, member))
#define RING_CONTROL_OFFSET(member) [member] "i"(offsetof(struct ring_control, member))
#define RING_APPEND_OFFSET(member) [member] "i"(offsetof(struct ring_append, member))

#define RING_SEQUENCE_INPUTS \
	[fast] "r"(fast), [rseq] "rm"(rseq), [time] "r"(time), \
	[slack] "i"(RING_FAST_SLACK), RING_FAST_OFFSET(ring_count), RING_FAST_OFFSET(controls), \
	RING_FAST_OFFSET(packet_mask), RING_FAST_OFFSET(lane_mask), RING_FAST_OFFSET(data_off), \
	RING_FAST_OFFSET(gap_limit), RING_FAST_OFFSET(id_bits), RING_CONTROL_OFFSET(head), \
	RING_CONTROL_OFFSET(tail), RING_CONTROL_OFFSET(notes)

#define RING_SEQUENCE_BYTES(lock) \
	__asm__ goto(RING_SEQUENCE_BEGIN RING_SEQUENCE_PLACE(", %[size]") \
		     RING_SEQUENCE_COPY_BYTES RING_SEQUENCE_COMMIT(lock) \
		     : \
		     : RING_SEQUENCE_INPUTS, [body] "r"(body), [size] "r"(size), \
		       RING_FAST_OFFSET(time_scale), RING_FAST_OFFSET(header_size), RING_FAST_OFFSET(step) \
		     : "rax", "rdx", "r10", "r11", RING_VECTOR_CLOBBERS "cc", "memory" \
		     : aborted)

/* A macro, since the instructions need both numbers even without optimisation. */
#define RING_SEQUENCE_WORD(bytes, time_bits) \
	__asm__ goto(RING_SEQUENCE_BEGIN RING_SEQUENCE_PLACE("") RING_SEQUENCE_COPY_WORD \
		     RING_SEQUENCE_COMMIT("") \
		     : \
		     : RING_SEQUENCE_INPUTS, [prefix] "x"(prefix), [word] "r"(word), \
		       [time_scale] "i"(1 << (8 * (bytes) - (time_bits))), \
		       [header_size] "i"(bytes), RING_FAST_OFFSET(prefix_size), \
		       RING_FAST_OFFSET(word_step) \
		     : "rax", "rdx", "r10", "r11", "cc", "memory" \
		     : aborted)

static ALWAYS_INLINE bool ring_sequence_bytes(const struct ring_fast *fast, bool is_unlocked,
					      struct rseq *rseq, uint64_t time,
					      const unsigned char *body, size_t size)
{
	if (is_unlocked)
		RING_SEQUENCE_BYTES("");
	else
		RING_SEQUENCE_BYTES("lock ");
	return true;
aborted:
	return false;
}

#ifdef __SSE__
static ALWAYS_INLINE bool ring_sequence_word(const struct ring_fast *fast, enum ring_form form,
					     struct rseq *rseq, uint64_t time, ring_prefix prefix,
					     uint64_t word)
{
	if (form == RING_FORM_COMPACT)
		RING_SEQUENCE_WORD(CTF_COMPACT_SIZE, CTF_COMPACT_TIME_BITS);
	else if (form == RING_FORM_LARGE)
		RING_SEQUENCE_WORD(CTF_LARGE_SIZE, 32);
	else
		RING_SEQUENCE_WORD(CTF_HEARTBEAT_SIZE, 32);
	return true;
aborted:
	return false;
}
#endif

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
		     "2:	jne %l[moved]"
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
