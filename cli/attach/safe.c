#include "cli/attach/safe.h"

#include <linux/futex.h>
#include <linux/rseq.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include "cli/attach/proc.h"
#include "cli/base/allocate.h"

#define SYSCALL_INSTRUCTION 0x050f
#define USER_CODE_SEGMENT 0x33
#define HANDLER_STACK_BYTES (64 << 10)
#define STACK_NEEDED 2048
#define PTRACE_RSEQ_CONFIGURATION 0x420f
#define SYSCALL_FUTEX_WAITV 449
#define SYSCALL_EPOLL_PWAIT2 441

/* These are calls that programs wait in, and that no allocator or loader makes under its lock. */
static enum disturbance judge_call(uint64_t number, const uint64_t arguments[4])
{
	switch (number) {
	case SYS_futex:
		/* Condition variables, semaphores and joins wait so. A mutex does not. */
		return (arguments[1] & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET ? DISTURBS_A_WAIT
									    : DISTURBS_TOO_MUCH;
	case SYS_recvfrom:
	case SYS_recvmsg:
		return arguments[number == SYS_recvmsg ? 2 : 3] & MSG_WAITALL ? DISTURBS_TOO_MUCH
									      : DISTURBS_A_WAIT;
	case SYS_epoll_wait:
	case SYS_epoll_pwait:
		return (int)arguments[3] > 0 ? DISTURBS_A_TIMEOUT : DISTURBS_A_WAIT;
	case SYSCALL_EPOLL_PWAIT2:
	case SYS_semtimedop:
		return arguments[3] ? DISTURBS_A_TIMEOUT : DISTURBS_A_WAIT;
	case SYS_rt_sigtimedwait:
		return arguments[2] ? DISTURBS_A_TIMEOUT : DISTURBS_A_WAIT;
	case SYS_read:
	case SYS_readv:
	case SYS_accept:
	case SYS_accept4:
	case SYS_poll:
	case SYS_ppoll:
	case SYS_select:
	case SYS_pselect6:
	case SYS_nanosleep:
	case SYS_clock_nanosleep:
	case SYS_pause:
	case SYS_rt_sigsuspend:
	case SYS_wait4:
	case SYS_waitid:
	case SYS_msgrcv:
	case SYS_mq_timedreceive:
	case SYS_semop:
	case SYS_flock:
	case SYS_restart_syscall:
	case SYSCALL_FUTEX_WAITV:
		return DISTURBS_A_WAIT;
	case SYS_io_uring_enter:
		/* With entries to submit, an interrupted wait would return early. */
		return (unsigned int)arguments[1] ? DISTURBS_TOO_MUCH : DISTURBS_A_TIMEOUT;
	default:
		/* A write that is interrupted halfway, for one, would come back short. */
		return DISTURBS_TOO_MUCH;
	}
}

enum disturbance safe_disturbance(pid_t tid)
{
	char *text = proc_text(tid, "syscall"), *at = text, *name = proc_name(tid);
	const char *suffix = strrchr(name, '-');
	const uint64_t number = strtoull(at, &at, 0);
	enum disturbance result = DISTURBS_WORK;
	uint64_t arguments[4];

	if (at != text) {
		for (size_t i = 0; i < ARRAY_SIZE(arguments); i++)
			arguments[i] = strtoull(at, &at, 0);
		result = judge_call(number, arguments);
	}
	if (result == DISTURBS_A_WAIT && suffix && !strcmp(suffix, "-ust"))
		result = DISTURBS_NOTHING;
	free(name);
	free(text);
	return result;
}

struct hazards safe_find_hazards(const struct target *target)
{
	const struct space *space = &target->space;
	struct hazards hazards = {.target = target,
				  .is_hazard = must(calloc(space->module_count + 1, sizeof(bool))),
				  .caught_signals = proc_status(target->pid, "SigCgt", 0, 16)};

	for (size_t i = 0; i < space->module_count; i++) {
		const struct module *module = &space->modules[i];

		hazards.is_hazard[i] = module_symbol(space, module, "calloc") ||
				       module_symbol(space, module, "__tls_get_addr") ||
				       module_is_named(module, "[vdso]") ||
				       module_is_named(module, "liblttng-ust");
	}
	return hazards;
}

/* Code of no module may be a trampoline of ours, in the middle of the allocator. */
static bool is_plain_code(const struct hazards *hazards, uint64_t address)
{
	const struct space *space = &hazards->target->space;
	const struct module *module = space_module_at(space, address);

	return module ? !hazards->is_hazard[module - space->modules]
		      : !space_module_named(space, "liblttng-ust-userspace-probe");
}

static bool is_near_syscall(const struct space *space, uint64_t address)
{
	uint16_t code[2];

	return space_read(space, address - sizeof(*code), code, sizeof(code)) &&
	       (code[0] == SYSCALL_INSTRUCTION || code[1] == SYSCALL_INSTRUCTION);
}

/* A handler may have interrupted the allocator. The kernel left that place on the stack. */
static bool is_in_risky_handler(const struct hazards *hazards, uint64_t from, uint64_t end)
{
	const size_t size = end - from < HANDLER_STACK_BYTES ? end - from : HANDLER_STACK_BYTES;
	const size_t known = offsetof(ucontext_t, uc_sigmask);
	const struct space *space = &hazards->target->space;
	unsigned char *stack = must(malloc(size));
	bool is_risky = !space_read(space, from, stack, size);

	for (size_t off = 0; !is_risky && off + known <= size; off += sizeof(uint64_t)) {
		ucontext_t context;
		const greg_t *saved = context.uc_mcontext.gregs;

		memcpy(&context, stack + off, known);
		is_risky = !context.uc_link && (uint16_t)saved[REG_CSGSFS] == USER_CODE_SEGMENT &&
			   (uintptr_t)context.uc_mcontext.fpregs - (from + off) < sizeof(context) &&
			   !is_plain_code(hazards, saved[REG_RIP]) &&
			   !is_near_syscall(space, saved[REG_RIP]);
	}
	free(stack);
	return is_risky;
}

/* The kernel would not know that the sequence was interrupted. */
static bool is_in_restartable_sequence(const struct space *space, pid_t tid, uint64_t address)
{
	struct {
		uint64_t area, rest[2];
	} configuration = {0};
	struct rseq_cs sequence;
	uint64_t current = 0;

	syscall(SYS_ptrace, PTRACE_RSEQ_CONFIGURATION, tid, sizeof(configuration), &configuration);
	return configuration.area &&
	       space_read(space, configuration.area + offsetof(struct rseq, rseq_cs), &current,
			  sizeof(current)) &&
	       current && space_read(space, current, &sequence, sizeof(sequence)) &&
	       address - sequence.start_ip < sequence.post_commit_offset;
}

static bool is_at_harmless_call(const struct user_regs_struct *registers)
{
	const uint64_t arguments[] = {registers->rdi, registers->rsi, registers->rdx,
				      registers->r10};

	switch (registers->orig_rax) {
	case SYS_write:
	case SYS_writev:
	case SYS_sendto:
	case SYS_sendmsg:
		return true;
	default:
		return judge_call(registers->orig_rax, arguments) != DISTURBS_TOO_MUCH;
	}
}

bool safe_to_borrow(const struct hazards *hazards, pid_t tid,
		    const struct user_regs_struct *registers, uint64_t blocked_signals)
{
	const struct target *target = hazards->target;
	const struct space *space = &target->space;
	const struct region *stack = space_region_at(space, registers->rsp);
	const bool is_in_call = (int64_t)registers->orig_rax >= 0;

	if (!stack || registers->rsp - stack->start < STACK_NEEDED)
		return false;
	if (is_in_call ? !is_at_harmless_call(registers) ||
				 (space_module_at(space, registers->rip) != target->libc &&
				  !is_plain_code(hazards, registers->rip))
		       : !is_plain_code(hazards, registers->rip) ||
				 is_in_restartable_sequence(space, tid, registers->rip))
		return false;
	return !(blocked_signals & hazards->caught_signals) ||
	       !is_in_risky_handler(hazards, registers->rsp & -sizeof(uint64_t), stack->end);
}
