#include "cli/attach/borrow.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/attach/frame.h"
#include "cli/attach/proc.h"
#include "cli/attach/safe.h"
#include "cli/base/allocate.h"
#include "common/base/monotonic.h"

#define PATIENCE_S 5
#define DIRECTION_FLAG 0x400

/* glibc sends the two signals left out to every thread, and waits for each. */
#define ALL_SIGNALS (~(UINT64_C(3) << 31))

/* What a call that was interrupted holds in rax, until the kernel has dealt with signals. */
enum restart {
	RESTART_UNLESS_REFUSED = 512,
	RESTART_ALWAYS = 513,
	RESTART_UNLESS_HANDLED = 514,
	RESTART_FROM_BLOCK = 516,
};

/* The exit status of the process that does the borrowing. Any other is an errno. */
enum outcome {
	OUTCOME_STARTED = 0,
	OUTCOME_NO_SAFE_PLACE = 200,
};

struct loan {
	const struct target *target;
	struct hazards hazards;
	struct frame frame;
	uint64_t stub;
};

static size_t stub_size(void)
{
	return (uintptr_t)stub_end - (uintptr_t)stub_start;
}

/* The vDSO is the first choice, because no file has to equal it. */
static uint64_t find_room(const struct space *space)
{
	uint64_t found = 0;

	for (size_t i = 0; i < space->module_count; i++) {
		const struct module *module = &space->modules[i];
		const struct region slack = module_slack(module);

		if (slack.start + stub_size() <= slack.end &&
		    (module_is_named(module, "[vdso]") ||
		     (!found &&
		      (module_is_named(module, "libc.so") || module_is_named(module, "ld-")))))
			found = slack.end - round_up(stub_size(), 16);
	}
	return found;
}

bool borrow_check(struct target *target)
{
	static const char advice[] = "start it under `lttng-ust record` instead";
	char *status = proc_text(target->pid, "status");
	const bool has_shadow_stack = strstr(status, "\nx86_Thread_features:\tshstk");

	free(status);
	if (has_shadow_stack)
		return target_refuse(target, format("it runs with a shadow stack"), advice);
	if (!__builtin_cpu_supports("avx"))
		return target_refuse(target, format("attaching needs a processor with AVX"),
				     advice);
	return find_room(&target->space) ||
	       target_refuse(target, format("its code has no room for %zu more bytes", stub_size()),
			     advice);
}

/* The kernel would do this when the thread goes on. The stub goes on in its place. */
static void arrange_restart(struct frame *frame, const struct user_regs_struct *registers)
{
	if ((int64_t)registers->orig_rax < 0)
		return;
	switch (-registers->rax) {
	case RESTART_UNLESS_HANDLED:
		frame->yields = true;
		/* fallthrough */
	case RESTART_UNLESS_REFUSED:
	case RESTART_ALWAYS:
		frame->rax = registers->orig_rax;
		break;
	case RESTART_FROM_BLOCK:
		frame->rax = SYS_restart_syscall;
		break;
	default:
		return;
	}
	frame->rip -= 2;
}

static void save_registers(struct frame *frame, const struct user_regs_struct *from)
{
	const uint64_t values[] = {from->r15,    from->r14, from->r13, from->r12, from->r11,
				   from->r10,    from->r9,  from->r8,  from->rdi, from->rsi,
				   from->rbp,    from->rbx, from->rdx, from->rcx, from->rax,
				   from->eflags, from->rip};

	memcpy((char *)frame + FRAME_REGISTERS, values, sizeof(values));
}

/* Setting the registers is the one step that takes effect. */
static bool divert(const struct loan *loan, pid_t tid, struct user_regs_struct registers)
{
	const struct space *space = &loan->target->space;
	const uint64_t place = registers.rsp - FRAME_RED_ZONE - sizeof(struct frame);
	const uint64_t all = ALL_SIGNALS;
	struct frame frame = loan->frame;

	if (ptrace(PTRACE_GETSIGMASK, tid, sizeof(all), &frame.signal_mask) ||
	    !safe_to_borrow(&loan->hazards, tid, &registers, frame.signal_mask))
		return false;
	save_registers(&frame, &registers);
	arrange_restart(&frame, &registers);
	registers.rip = loan->stub;
	registers.rsp = place;
	registers.orig_rax = -1;
	registers.eflags &= ~DIRECTION_FLAG;
	if (!space_write(space, place, &frame, sizeof(frame)) ||
	    ptrace(PTRACE_SETREGS, tid, NULL, &registers))
		return false;
	ptrace(PTRACE_SETSIGMASK, tid, sizeof(all), &all);
	return true;
}

static int try_thread(const struct loan *loan, pid_t tid)
{
	struct user_regs_struct registers;
	bool is_diverted = false;
	int status;

	if (ptrace(PTRACE_SEIZE, tid, NULL, NULL))
		return errno == ESRCH ? OUTCOME_NO_SAFE_PLACE : errno;
	ptrace(PTRACE_INTERRUPT, tid, NULL, NULL);
	if (waitpid(tid, &status, __WALL) != tid || !WIFSTOPPED(status))
		return OUTCOME_NO_SAFE_PLACE;
	if (!ptrace(PTRACE_GETREGS, tid, NULL, &registers)) {
		/* epoll_wait() and a few others give up at any stop, though no handler has run. */
		if ((int64_t)registers.orig_rax >= 0 && registers.orig_rax != SYS_close &&
		    -registers.rax == EINTR) {
			registers.rax = -RESTART_UNLESS_HANDLED;
			ptrace(PTRACE_SETREGS, tid, NULL, &registers);
		}
		is_diverted = status >> 8 == (PTRACE_EVENT_STOP << 8 | SIGTRAP) &&
			      divert(loan, tid, registers);
	}
	/* It may have stopped for a signal, which it must still get. */
	ptrace(PTRACE_DETACH, tid, NULL, (long)(status >> 16 ? 0 : WSTOPSIG(status)));
	return is_diverted ? OUTCOME_STARTED : OUTCOME_NO_SAFE_PLACE;
}

static int try_threads(const struct loan *loan)
{
	const struct pids threads = proc_threads(loan->target->pid);
	int outcome = threads.count ? OUTCOME_NO_SAFE_PLACE : ESRCH;

	for (enum disturbance most = 0; most < DISTURBS_TOO_MUCH; most++) {
		for (size_t i = 0; i < threads.count && outcome == OUTCOME_NO_SAFE_PLACE; i++) {
			const enum disturbance cost = safe_disturbance(threads.items[i]);

			if (cost == most || (cost < most && most == DISTURBS_A_TIMEOUT))
				outcome = try_thread(loan, threads.items[i]);
		}
	}
	free(threads.items);
	return outcome;
}

/* It has a session of its own, so that what kills the recorder cannot leave a call interrupted. */
static int run_borrower(const struct loan *loan)
{
	const int64_t deadline_ms = monotonic_ms() + (int64_t)PATIENCE_S * 1000;
	const int memory = loan->target->space.memory;
	int outcome;

	setsid();
	close_range(0, memory - 1, 0);
	close_range(memory + 1, ~0U, 0);
	while ((outcome = try_threads(loan)) == OUTCOME_NO_SAFE_PLACE &&
	       monotonic_ms() < deadline_ms)
		poll(NULL, 0, 1);
	return outcome;
}

/* In the middle of the widest gap, where nothing is about to be mapped. */
static uint64_t find_mailbox_place(const struct space *space)
{
	struct region widest = {0};

	for (size_t i = 1; i < space->region_count; i++) {
		const struct region gap = {space->regions[i - 1].end, space->regions[i].start};

		if ((int64_t)gap.end > 0 && gap.end - gap.start > widest.end - widest.start)
			widest = gap;
	}
	/* An agent that is leaving may not have unmapped its own yet. */
	return round_up(widest.start + (widest.end - widest.start) / 2, FRAME_PAGE) +
	       (uint64_t)(getpid() % 1024) * FRAME_MAPPING;
}

static void prepare(struct loan *loan, const struct mailbox *mailbox)
{
	const struct space *space = &loan->target->space;
	const struct module *libc = loan->target->libc;

	loan->hazards = safe_find_hazards(loan->target);
	loan->frame =
		(struct frame){.mailbox = *mailbox,
			       .address = find_mailbox_place(space),
			       .pthread_create = module_symbol(space, libc, "pthread_create"),
			       .pthread_detach = module_symbol(space, libc, "pthread_detach"),
			       .errno_location = module_symbol(space, libc, "__errno_location")};
	loan->frame.mailbox.dlopen = module_symbol(space, libc, "dlopen");
	loan->frame.mailbox.dlsym = module_symbol(space, libc, "dlsym");
	loan->frame.mailbox.dlerror = module_symbol(space, libc, "dlerror");
}

static int borrow(const struct loan *loan)
{
	pid_t borrower;
	int status;

	if (!space_write(&loan->target->space, loan->stub, stub_start, stub_size()))
		return errno;
	borrower = fork();
	if (!borrower)
		_exit(run_borrower(loan));
	if (borrower < 0 || waitpid(borrower, &status, 0) < 0)
		return errno;
	return WIFEXITED(status) ? WEXITSTATUS(status) : EINTR;
}

uint64_t borrow_start_agent(struct target *target, const struct mailbox *mailbox)
{
	struct loan loan = {.target = target, .stub = find_room(&target->space)};
	int outcome;

	prepare(&loan, mailbox);
	outcome = borrow(&loan);
	free(loan.hazards.is_hazard);
	if (outcome == OUTCOME_STARTED)
		return loan.frame.address;
	if (outcome == OUTCOME_NO_SAFE_PLACE)
		return target_refuse(
			target,
			format("for %d s, none of its threads was at a place where it can "
			       "be interrupted safely",
			       PATIENCE_S),
			"try again while it waits for input, or runs its own code");
	return target_refuse(target, format("ptrace failed: %s", strerror(outcome)),
			     "start it under `lttng-ust record` instead");
}
