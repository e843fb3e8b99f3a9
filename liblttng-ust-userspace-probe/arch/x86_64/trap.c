/* Serves sites where no jump is safe with a breakpoint, at the price of SIGTRAP. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <ucontext.h>

#include "liblttng-ust-userspace-probe/arch/x86_64/plan.h"
#include "liblttng-ust-userspace-probe/patch/arch.h"

struct trap {
	const struct trap *next;
	uintptr_t address;
	uintptr_t trampoline;
};

/* Newest first. An entry stays, as its signal may still be on its way after a detach. */
static const struct trap *traps;
static struct sigaction previous;
static bool is_handling;

static void pass_on(int number, siginfo_t *info, void *context)
{
	if (previous.sa_handler == SIG_IGN && info->si_code <= 0)
		return;
	if (previous.sa_handler == SIG_DFL || previous.sa_handler == SIG_IGN) {
		signal(number, SIG_DFL);
		raise(number);
	} else if (previous.sa_flags & SA_SIGINFO) {
		previous.sa_sigaction(number, info, context);
	} else {
		previous.sa_handler(number);
	}
}

static void on_trap(int number, siginfo_t *info, void *context)
{
	greg_t *next = &((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
	const struct trap *trap = __atomic_load_n(&traps, __ATOMIC_ACQUIRE);

	while (trap && trap->address + 1 != (uintptr_t)*next)
		trap = trap->next;
	if (trap && info->si_code > 0)
		*next = (greg_t)trap->trampoline;
	else
		pass_on(number, info, context);
}

int arch_traps_handle(void)
{
	struct sigaction action = {.sa_sigaction = on_trap,
				   .sa_flags = SA_SIGINFO | SA_NODEFER | SA_RESTART};

	if (!is_handling && sigaction(SIGTRAP, &action, &previous))
		return -errno;
	is_handling = true;
	return 0;
}

/* A handler that the program has set since may pass signals on to ours, so both then stay. */
void arch_traps_withdraw(void)
{
	struct sigaction current;

	if (is_handling && !sigaction(SIGTRAP, NULL, &current) && current.sa_sigaction == on_trap)
		is_handling = sigaction(SIGTRAP, &previous, NULL);
}

int x86_trap_add(uintptr_t address, uintptr_t trampoline)
{
	struct trap *trap = malloc(sizeof(*trap));

	if (!trap)
		return -ENOMEM;
	*trap = (struct trap){traps, address, trampoline};
	__atomic_store_n(&traps, trap, __ATOMIC_RELEASE);
	return 0;
}
