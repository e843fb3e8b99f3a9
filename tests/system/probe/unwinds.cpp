/* Unwinds from inside probes, as profilers, crash reporters and cancellation do. */
#include <csignal>
#include <dlfcn.h>
#include <pthread.h>
#include <sys/sdt.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

#include "check.h"

#define TRAP_FLAG 0x100

extern "C" {
PROBED long leaf(long n)
{
	return n * 3 + 1;
}

PROBED long caller(long n)
{
	DTRACE_PROBE1(demo, inside, n);
	return leaf(n) + leaf(n + 1);
}

PROBED long loads(const volatile long *pointer)
{
	return *pointer + 1000;
}

/* Each takes another way into its trampoline, or out of it. */
long by_relay(long), by_overlap(long), after_pushes(long), calls_at_once(long);
}

__asm__(".text\n"
	".macro begin name\n"
	"	.globl \\name\n"
	"	.type \\name, @function\n"
	"\\name:	.cfi_startproc\n"
	".endm\n"
	".macro finish name\n"
	"	ret\n"
	"	.cfi_endproc\n"
	"	.size \\name, . - \\name\n"
	".endm\n"
	"begin by_relay\n"
	"	xor %eax, %eax\n"
	"1:	inc %eax\n"
	"	call leaf_if_zero\n"
	"	dec %edi\n"
	"	jg 1b\n"
	"finish by_relay\n"
	"	.fill 16, 1, 0x90\n"
	"begin leaf_if_zero\n"
	"finish leaf_if_zero\n"
	"begin calls_at_once\n"
	"	call leaf_if_zero\n"
	"	mov %rdi, %rax\n"
	"finish calls_at_once\n"
	"	.fill 200, 1, 0xc3\n"
	"begin after_pushes\n"
	"	push %rbx\n"
	"	.cfi_adjust_cfa_offset 8\n"
	"	lea 1000(%rdi), %rbx\n"
	"	mov %rbx, %rax\n"
	"	pop %rbx\n"
	"	.cfi_adjust_cfa_offset -8\n"
	"finish after_pushes\n"
	"begin by_overlap\n"
	"	mov %rdi, %rax\n"
	"1:	inc %eax\n"
	"	call leaf_if_zero\n"
	"	dec %edi\n"
	"	jg 1b\n"
	"finish by_overlap\n"
	"	.fill 200, 1, 0xc3\n");

static void *wanted;
static long steps, failures;

static _Unwind_Reason_Code look(_Unwind_Context *context, void *is_found)
{
	*(bool *)is_found |= (void *)_Unwind_GetIP(context) == wanted;
	return _URC_NO_REASON;
}

static void on_step(int, siginfo_t *, void *context)
{
	char *place = (char *)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
	Dl_info object = {};
	bool is_found = false;

	_Unwind_Backtrace(look, &is_found);
	steps++;
	if (is_found || failures++ >= 10)
		return;
	dladdr(place, &object);
	printf("lost at %s+%#tx\n", object.dli_fname ?: "", place - (char *)object.dli_fbase);
}

PROBED static void set_flags(long flags)
{
	__asm__ volatile("push %0; .cfi_adjust_cfa_offset 8; popf; .cfi_adjust_cfa_offset -8"
			 :
			 : "r"(flags));
}

PROBED static void call_all()
{
	caller(by_relay(2) + by_overlap(2) + after_pushes(1) + calls_at_once(1));
}

/* The stack is unwound at every instruction. */
PROBED static void step()
{
	struct sigaction action = {};

	wanted = __builtin_return_address(0);
	action.sa_sigaction = on_step;
	action.sa_flags = SA_SIGINFO;
	sigaction(SIGTRAP, &action, nullptr);
	call_all();
	set_flags(TRAP_FLAG);
	call_all();
	set_flags(0);
	printf("%ld steps, %ld lost\n", steps, failures);
}

static volatile int started, ended;

struct Guard {
	~Guard()
	{
		ended = ended + 1;
	}
};

static void spin()
{
	/* NOLINTNEXTLINE(cert-pos47-c): it is what is tested */
	pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, nullptr);
	for (started = started + 1;;)
		call_all();
}

static void (*volatile body)() = spin;

static void *run(void *)
{
	Guard guard;

	body();
	return nullptr;
}

static void cancel()
{
	for (int n = 1; n <= 100; n++) {
		pthread_t thread;

		pthread_create(&thread, nullptr, run, nullptr);
		while (started < n)
			usleep(100);
		pthread_cancel(thread);
		pthread_join(thread, nullptr);
	}
	printf("%d destructors\n", ended);
}

static void on_fault(int)
{
	throw 7;
}

static void fault()
{
	signal(SIGSEGV, on_fault);
	try {
		loads((const long *)wanted);
	} catch (int number) {
		printf("caught %d\n", number);
	}
}

int main(int, char **argv)
{
	(!strcmp(argv[1], "step") ? step : !strcmp(argv[1], "cancel") ? cancel : fault)();
	return 0;
}
