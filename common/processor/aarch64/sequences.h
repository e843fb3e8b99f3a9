/*
 * The restartable sequences of aarch64. common/ring/rseq.h says what they do.
 *
 * The commit is an exclusive load and store, which every Armv8 processor has. The store is the
 * sequence's last instruction, and fails if another CPU has written the word since the load. So the
 * commit is always atomic, and a closer needs no fence.
 *
 * Nothing else here is ordered. Only this CPU writes the fast lane and its notes, and a stale head
 * or tail makes the commit fail.
 */
#ifndef COMMON_PROCESSOR_AARCH64_SEQUENCES_H
#define COMMON_PROCESSOR_AARCH64_SEQUENCES_H

/* glibc's choice: brk #0x45e0. */
#define RING_RSEQ_SIGNATURE 0xd428bc00

/* clang-format off */

/* Members that one instruction loads together. */
#define RING_ASSERT_PAIR(type, first, second) \
	_Static_assert(offsetof(struct type, second) == offsetof(struct type, first) + 8, \
		       #second " follows " #first)

_Static_assert(RING_PARITY >> 60 == sizeof(uint64_t), "the parity is the offset of a note");
RING_ASSERT_PAIR(ring_control, head, tail);
RING_ASSERT_PAIR(ring_fast, controls, ring_count);
RING_ASSERT_PAIR(ring_fast, packet_mask, lane_mask);
RING_ASSERT_PAIR(ring_fast, data_off, gap_limit);
RING_ASSERT_PAIR(ring_fast, id_bits, word_step);
RING_ASSERT_PAIR(ring_fast, time_scale, header_size);
RING_ASSERT_PAIR(ring_append, word, expected);
RING_ASSERT_PAIR(ring_append, next, copy);
RING_ASSERT_PAIR(ring_append, notes, spare_idx);
RING_ASSERT_PAIR(ring_append, to, from);

/*
 * Starts a sequence that ends at label 2, and jumps to the C label `aborted` if interrupted.
 * Leaves the CPU's number in w9.
 */
#define RING_SEQUENCE_BEGIN \
	".pushsection __rseq_cs, \"aw\"\n\t" \
	".balign 32\n" \
	"3:	.long 0, 0\n\t" \
	".quad 1f, 2f - 1f, 4f\n\t" \
	".popsection\n\t" \
	"adrp x9, 3b\n\t" \
	"add x9, x9, :lo12:3b\n\t" \
	"str x9, [%[rseq], 8]\n" \
	"1:	ldr w9, [%[rseq], 4]\n\t"

/*
 * Checks that the event may go, and fills in the spare note. Leaves the ring's control block in
 * x10, the tail in x12, the event's address in x14, the ID's bits in x11, and `word_step` in x13.
 */
#define RING_SEQUENCE_PLACE(add_size) \
	"ldp x10, x11, [%[fast], %[controls]]\n\t" \
	"cmp w9, w11\n\t" \
	"b.hs %l[aborted]\n\t" \
	"ldr x10, [x10, x9, lsl 3]\n\t" \
	"ldp x11, x12, [x10, %[head]]\n\t" \
	"add x9, x12, %[slack]\n\t" \
	add_size \
	"eor x9, x9, x11\n\t" \
	\
	/* A tail's top four bits are 8 or 0, by the parity: the offset of the spare note. */ \
	"add x13, x10, x12, lsr 60\n\t" \
	"eor x11, x13, 8\n\t" \
	"ldr x16, [x11, %[notes]]\n\t" \
	"ldr x17, [x11, %[notes] + 16]\n\t" \
	"sub x16, %[time], x16\n\t" \
	\
	/* The event ends in the head's packet, which is lent; nothing is frozen; the gap is short. */ \
	"ldp x11, x14, [%[fast], %[packet_mask]]\n\t" \
	"tst x9, x11\n\t" \
	"ldp x11, x15, [%[fast], %[data_off]]\n\t" \
	"ccmp x16, x15, 2, eq\n\t" \
	"b.hs %l[aborted]\n\t" \
	\
	"add x17, x17, 1\n\t" \
	"str %[time], [x13, %[notes]]\n\t" \
	"str x17, [x13, %[notes] + 16]\n\t" \
	"and x14, x14, x12\n\t" \
	"add x11, x11, x10\n\t" \
	"add x14, x14, x11\n\t" \
	/* Takes the next page's TLB miss early, and the lines that the reader last held. */ \
	"prfm pstl1keep, [x14, 512]\n\t" \
	"ldp x11, x13, [%[fast], %[id_bits]]\n\t"

/* Writes the header and the prefix, and leaves the address that follows them in x14. */
#define RING_SEQUENCE_ANY_PREFIX \
	"ldp x16, x17, [%[fast], %[time_scale]]\n\t" \
	"ldr x15, [%[fast], %[prefix_off]]\n\t" \
	"mul x9, %[time], x16\n\t" \
	"orr x9, x9, x11\n\t" \
	"str x9, [x14]\n\t" \
	"add x14, x14, x17\n\t" \
	"add x15, x15, %[base]\n\t" \
	"ldp x9, x11, [x15]\n\t" \
	"ldp x16, x17, [x15, 16]\n\t" \
	"ldrb w15, [x15, 32]\n\t" \
	"stp x9, x11, [x14]\n\t" \
	"stp x16, x17, [x14, 16]\n\t" \
	"strb w15, [x14, 32]\n\t" \
	"ldr x15, [%[fast], %[prefix_size]]\n\t" \
	"add x14, x14, x15\n\t"

_Static_assert(RING_MAX_PREFIX_SIZE == 33, "the copy above has this size");

/* Writes only the header, so that one instruction can write the prefix and a word. */
#define RING_SEQUENCE_USUAL_HEADER \
	"orr x9, x11, %[time], lsl %[time_shift]\n\t" \
	"str x9, [x14], %[header_size]\n\t"

/* The first word of a pair lies at x14. */
#define RING_SEQUENCE_LAST_WORD \
	"ldr x15, [%[fast], %[last_word_off]]\n\t" \
	"str %[word], [x14, x15]\n\t"

/* Writes the body, and leaves what the event adds to the tail in x13. */
#define RING_SEQUENCE_BYTES \
	"add x15, x14, %[size]\n\t" \
	"mov x13, %[body]\n" \
	"5:	ldp x16, x17, [x13, 16]\n\t" \
	"ldp x9, x11, [x13], 32\n\t" \
	"stp x16, x17, [x14, 16]\n\t" \
	"stp x9, x11, [x14], 32\n\t" \
	"cmp x14, x15\n\t" \
	"b.lo 5b\n\t" \
	"ldr x13, [%[fast], %[step]]\n\t" \
	"add x13, x13, %[size]\n\t"

/*
 * Swaps x12 for x13 in the word at x10. The store may also fail for no reason, as after an
 * interrupt, which then counts as a restart. A signal's frame names label 4, so that lies inside the
 * function, where an unwinder has a table for it.
 *
 * ORDER(commit), release half.
 */
#define RING_SEQUENCE_SWAP(moved) \
	"ldxr x9, [x10]\n\t" \
	"cmp x9, x12\n\t" \
	"b.ne %l[" moved "]\n\t" \
	"stlxr w9, x13, [x10]\n" \
	"2:	cbz w9, 9f\n\t" \
	"b %l[aborted]\n\t" \
	".inst 0xd428bc00\n" \
	"4:	b %l[aborted]\n" \
	"9:"

#define RING_SEQUENCE_CLOBBERS \
	"x9", "x10", "x11", "x12", "x13", "x14", "x15", "x16", "x17", "cc", "memory"

#define RING_FAST_OFFSET(member) [member] "i"(offsetof(struct ring_fast, member))
#define RING_CONTROL_OFFSET(member) [member] "i"(offsetof(struct ring_control, member))
#define RING_APPEND_OFFSET(member) [member] "i"(offsetof(struct ring_append, member))

#define RING_SEQUENCE(add_size, text, ...) \
	__asm__ goto(RING_SEQUENCE_BEGIN RING_SEQUENCE_PLACE(add_size) text \
		     "add x13, x13, x12\n\t" \
		     "add x10, x10, %[head] + 8\n\t" \
		     RING_SEQUENCE_SWAP("aborted") \
		     : \
		     : [fast] "r"(fast), [rseq] "r"(rseq), [time] "r"(time), \
		       [slack] "i"(RING_FAST_SLACK), RING_FAST_OFFSET(controls), \
		       RING_FAST_OFFSET(packet_mask), RING_FAST_OFFSET(data_off), \
		       RING_FAST_OFFSET(id_bits), RING_CONTROL_OFFSET(head), \
		       RING_CONTROL_OFFSET(notes), __VA_ARGS__ \
		     : RING_SEQUENCE_CLOBBERS \
		     : aborted)

/* A macro for each prefix, since the instructions need their numbers even without optimisation. */
#define RING_WITH_ANY_PREFIX(add_size, body_text, ...) \
	RING_SEQUENCE(add_size, RING_SEQUENCE_ANY_PREFIX body_text, [base] "r"(base), \
		      RING_FAST_OFFSET(time_scale), RING_FAST_OFFSET(prefix_off), \
		      RING_FAST_OFFSET(prefix_size), __VA_ARGS__)

#define RING_WITH_USUAL_PREFIX(bytes, time_bits, add_size, text, ...) \
	RING_SEQUENCE(add_size, RING_SEQUENCE_USUAL_HEADER text, \
		      [prefix] "r"(*(const uint64_t *)base), [header_size] "i"(bytes), \
		      [time_shift] "i"(8 * (bytes) - (time_bits)), __VA_ARGS__)

#define RING_IN_MANNER(add_size, usual_text, body_text, ...) \
	do { \
		if (manner == RING_MANNER_USUAL_COMPACT) \
			RING_WITH_USUAL_PREFIX(CTF_COMPACT_SIZE, CTF_COMPACT_TIME_BITS, add_size, \
					       usual_text, __VA_ARGS__); \
		else if (manner == RING_MANNER_USUAL_LARGE) \
			RING_WITH_USUAL_PREFIX(CTF_LARGE_SIZE, 32, add_size, usual_text, __VA_ARGS__); \
		else \
			RING_WITH_ANY_PREFIX(add_size, body_text, __VA_ARGS__); \
	} while (0)

static ALWAYS_INLINE bool ring_sequence_bytes(enum ring_manner manner, const struct ring_fast *fast,
					      struct rseq *rseq, uint64_t time, const void *base,
					      const unsigned char *body, size_t size)
{
	RING_IN_MANNER("add x9, x9, %[size]\n\t", "str %[prefix], [x14], 8\n\t" RING_SEQUENCE_BYTES,
		       RING_SEQUENCE_BYTES, [body] "r"(body), [size] "r"(size), RING_FAST_OFFSET(step));
	return true;
aborted:
	return false;
}

static ALWAYS_INLINE bool ring_sequence_word(enum ring_manner manner, const struct ring_fast *fast,
					     struct rseq *rseq, uint64_t time, const void *base,
					     uint64_t word)
{
	RING_IN_MANNER("", "stp %[prefix], %[word], [x14]\n\t", "str %[word], [x14]\n\t",
		       [word] "r"(word));
	return true;
aborted:
	return false;
}

static ALWAYS_INLINE bool ring_sequence_pair(enum ring_manner manner, const struct ring_fast *fast,
					     struct rseq *rseq, uint64_t time, const void *base,
					     uint64_t first, uint64_t word)
{
	RING_IN_MANNER("", "stp %[prefix], %[first], [x14]\n\t" "add x14, x14, 8\n\t" RING_SEQUENCE_LAST_WORD,
		       "str %[first], [x14]\n\t" RING_SEQUENCE_LAST_WORD, [first] "r"(first),
		       [word] "r"(word), RING_FAST_OFFSET(last_word_off));
	return true;
aborted:
	return false;
}

static inline enum ring_step ring_sequence_planned(uint32_t cpu, struct rseq *rseq,
						   const struct ring_append *append)
{
	__asm__ goto(RING_SEQUENCE_BEGIN
		     "cmp w9, %w[cpu]\n\t"
		     "b.ne %l[moved]\n\t"
		     "ldp x10, x12, [%[append], %[word]]\n\t"
		     "ldr x9, [x10]\n\t"
		     "cmp x9, x12\n\t"
		     "b.ne %l[moved]\n\t"
		     "ldp x13, x14, [%[append], %[notes]]\n\t"
		     "ldp x16, x17, [%[append], %[note]]\n\t"
		     "add x13, x13, x14, lsl 3\n\t"
		     "str x16, [x13]\n\t"
		     "str x17, [x13, 16]\n\t"
		     "ldp x14, x13, [%[append], %[to]]\n\t"
		     "ldr x15, [%[append], %[size]]\n\t"
		     "b 6f\n"
		     "5:	ldp x16, x17, [x13], 16\n\t"
		     "stp x16, x17, [x14], 16\n"
		     "6:	subs x15, x15, 16\n\t"
		     "b.hs 5b\n\t"
		     "adds x15, x15, 16\n\t"
		     "b.eq 8f\n"
		     "7:	ldrb w16, [x13], 1\n\t"
		     "strb w16, [x14], 1\n\t"
		     "subs x15, x15, 1\n\t"
		     "b.ne 7b\n"
		     "8:	ldp x13, x14, [%[append], %[next]]\n\t"
		     "str x13, [x14]\n\t"
		     RING_SEQUENCE_SWAP("moved")
		     :
		     : [rseq] "r"(rseq), [cpu] "r"(cpu), [append] "r"(append),
		       RING_APPEND_OFFSET(word), RING_APPEND_OFFSET(next), RING_APPEND_OFFSET(note),
		       RING_APPEND_OFFSET(notes), RING_APPEND_OFFSET(to), RING_APPEND_OFFSET(size)
		     : RING_SEQUENCE_CLOBBERS
		     : aborted, moved);
	return RING_STEP_DONE;
aborted:
	return RING_STEP_ABORTED;
moved:
	return RING_STEP_RETRY;
}

/* clang-format on */

#endif
