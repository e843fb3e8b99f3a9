/* What stepper.h needs to know of aarch64. */
#ifndef TESTS_SUPPORT_STEPPER_AARCH64_H
#define TESTS_SUPPORT_STEPPER_AARCH64_H

#define PC(now) ((now).pc)
#define CONTEXT_PC(context) ((context)->uc_mcontext.pc)
#define BREAKPOINT 0xd4200000
#define BREAKPOINT_MASK UINT64_C(0xffffffff)

#define ZERO_REGISTER 31
#define READ_COUNTER 0xd53be040

static inline uint64_t return_address(pid_t child, const registers *entry)
{
	(void)child;
	return entry->regs[30];
}

/* stxr or stlxr, of 4 or 8 bytes. */
static inline bool is_exclusive_store(uint32_t code)
{
	return (code & 0xbfe07c00) == 0x88007c00;
}

/* Each step breaks the exclusive load's hold, so the store would always fail. */
static inline void store_for(pid_t child, registers now, uint32_t code)
{
	const uint64_t mask = code >> 30 & 1 ? UINT64_MAX : UINT32_MAX;
	const uint64_t address = now.regs[code >> 5 & 31];
	const uint64_t value = (code & 31) == ZERO_REGISTER ? 0 : now.regs[code & 31];

	poke(child, address, (peek(child, address) & ~mask) | (value & mask));
	now.regs[code >> 16 & 31] = 0;
	now.pc += sizeof(code);
	set_registers(child, now);
}

/* Steps take so long under emulation that the next event would need a longer header. */
static volatile uint64_t stop_ticks;

static inline void note_stop(void)
{
	__asm__ volatile("mrs %0, cntvct_el0" : "=r"(stop_ticks));
}

static inline void read_counter_for(pid_t child, registers now, uint32_t code)
{
	now.regs[code & 31] = peek(child, (uintptr_t)&stop_ticks);
	now.pc += sizeof(code);
	set_registers(child, now);
}

static inline void advance(pid_t child)
{
	const registers now = get_registers(child);
	const uint32_t code = peek(child, now.pc);

	/* The kernel's clock code starts again at each tick, which may come sooner than we step. */
	if (is_in_vdso(now.pc))
		CHECK(run_to(child, return_address(child, &now)));
	else if (is_exclusive_store(code))
		store_for(child, now, code);
	else if ((code & ~31U) == READ_COUNTER)
		read_counter_for(child, now, code);
	else
		resume(child, PTRACE_SINGLESTEP, 0);
}

static inline bool stalls(pid_t child, uint64_t address)
{
	const uint32_t code = peek(child, address);

	return is_exclusive_store(code) || (code & 0x3fa07c00) == 0x08a07c00 /* cas */ ||
	       (code & 0x3f200c00) == 0x38200000 /* ldadd, swp and their like */ ||
	       (code & 0xfffff09f) == 0xd503309f /* dsb, dmb, isb */ ||
	       (code & 0xffe0001f) == 0xd4000001 /* svc */;
}

#endif
