/* What stepper.h needs to know of x86-64. */
#ifndef TESTS_SUPPORT_STEPPER_X86_64_H
#define TESTS_SUPPORT_STEPPER_X86_64_H

#define PC(now) ((now).rip)
#define CONTEXT_PC(context) ((context)->uc_mcontext.gregs[REG_RIP])
#define BREAKPOINT 0xcc
#define BREAKPOINT_MASK UINT64_C(0xff)
#define READ_COUNTER 0x310f

static inline uint64_t return_address(pid_t child, const registers *entry)
{
	return peek(child, entry->rsp);
}

/* On a busy machine, steps take so long that the next event would need a longer header. */
static volatile uint64_t stop_ticks;

static inline void note_stop(void)
{
	stop_ticks = __builtin_ia32_rdtsc();
}

static inline void advance(pid_t child)
{
	registers now = get_registers(child);

	if (is_in_vdso(now.rip)) {
		run_to(child, return_address(child, &now));
	} else if ((uint16_t)peek(child, now.rip) == READ_COUNTER) {
		now.rax = (uint32_t)peek(child, (uintptr_t)&stop_ticks);
		now.rdx = peek(child, (uintptr_t)&stop_ticks) >> 32;
		now.rip += sizeof(uint16_t);
		set_registers(child, now);
	} else {
		resume(child, PTRACE_SINGLESTEP, 0);
	}
}

static inline bool stalls(pid_t child, uint64_t address)
{
	const uint64_t word = peek(child, address);
	unsigned char code[sizeof(word) + 3] = {0};
	const unsigned char *op = memcpy(code, &word, sizeof(word));

	for (; *op && (strchr("\x2e\x3e\x64\x65\x66\x67\xf0\xf2\xf3", *op) || *op >> 4 == 4);
	     op++) {
		if (*op == 0xf0) /* lock */
			return true;
	}
	if (op[0] == 0x86 || op[0] == 0x87) /* xchg with memory needs no prefix */
		return op[1] < 0xc0;
	return op[0] == 0x0f && (op[1] == 0x05 /* syscall */ || (op[1] == 0xae && op[2] == 0xf0));
}

#endif
