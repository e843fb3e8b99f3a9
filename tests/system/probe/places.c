/* Functions that look at their return address or are copied, and some that only seem to. */
#include <alloca.h>
#include <dlfcn.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#define APART __attribute__((noinline))

static volatile long sink;
static long (*volatile consume)(void *);

static long ignore(void *memory)
{
	return memory != NULL;
}

static long is_in_program(void *address)
{
	Dl_info caller, program;

	return dladdr(address, &caller) && dladdr((void *)is_in_program, &program) &&
	       caller.dli_fbase == program.dli_fbase;
}

APART long reads_at_once(long n)
{
	return is_in_program(__builtin_return_address(0)) + n;
}

APART long reads_by_frame(long n)
{
	return is_in_program(((void **)__builtin_frame_address(0))[1]) + n;
}

APART long reads_by_variable(long n)
{
	void **volatile frame = __builtin_frame_address(0);

	return is_in_program(frame[1]) + n;
}

APART static long read_frame(void **frame)
{
	return is_in_program(frame[1]);
}

APART long lends_its_frame(long n)
{
	return read_frame(__builtin_frame_address(0)) + n;
}

APART static long read_callers_frame(void)
{
	void ***frame = __builtin_frame_address(0);

	return is_in_program(frame[0][1]);
}

APART long has_its_frame_fetched(long n)
{
	__asm__ volatile("" : : "r"(__builtin_frame_address(0)));
	return read_callers_frame() + n;
}

APART long reads_in_a_case(long n)
{
	switch (n + consume(NULL)) {
	case 0:
		return sink * 3;
	case 1:
		return consume(NULL) + 5;
	case 2:
		return sink ^ 7;
	case 3:
		return is_in_program(__builtin_return_address(0)) + 9;
	case 4:
		return sink - 11;
	default:
		return 0;
	}
}

/* Its switch comes before any frame is built. */
APART long reads_in_an_early_case(long n)
{
	switch (n) {
	case 0:
		return sink * 3;
	case 1:
		return consume(NULL) + 5;
	case 2:
		return sink ^ 7;
	case 3:
		return is_in_program(__builtin_return_address(0));
	case 4:
		return sink - 11;
	default:
		return 0;
	}
}

APART long reads_with_aligned_stack(long n)
{
	_Alignas(64) char line[64];

	return consume(line) + consume(alloca(n + 1)) + is_in_program(__builtin_return_address(0));
}

APART long jumps_to_a_reader(long n)
{
	return reads_at_once(n + 1);
}

long (*chosen_reader)(long) = reads_at_once;

APART long jumps_through_a_pointer(long n)
{
	return chosen_reader(n + 1);
}

APART void *jumps_to_libc(long n)
{
	return dlsym(RTLD_NEXT, n ? "no_such_name" : "neither");
}

APART long calls_a_reader(long n)
{
	return reads_at_once(n) * 2;
}

APART long aligns_its_stack(long n)
{
	_Alignas(64) char line[64];

	return consume(line) + consume(alloca(n + 1));
}

APART long fences(long n)
{
	atomic_thread_fence(memory_order_seq_cst);
	return n + sink;
}

APART long takes_many(long count, ...)
{
	va_list arguments;
	long sum = 0;

	va_start(arguments, count);
	while (count--)
		sum += va_arg(arguments, long);
	va_end(arguments);
	return sum;
}

APART long jumps_to_plain_libc(long n)
{
	return (long)strspn(n ? "aab" : "b", (const char *)&sink);
}

typedef long function(long);
function roomy, tiny;
extern const char roomy_end[], tiny_end[];

__asm__(".text\n"
	".macro template name, body\n"
	"	.globl \\name, \\name\\()_end\n"
	"	.type \\name, @function\n"
	"\\name:	\\body\n"
	"	ret\n"
	"	.size \\name, . - \\name\n"
	"\\name\\()_end:\n"
	"	.fill 8, 1, 0xcc\n"
	".endm\n"
	"template roomy, \"lea 1000(%rdi, %rdi), %rax\"\n"
	"template tiny, \"lea 1(%rdi, %rdi), %rax\"\n");

/* It gives -1 for a bad pointer, with the help of a handler that knows its labels. */
long tries_to_load(const long *pointer);
extern const char load_fault[], load_failed[];

__asm__(".globl tries_to_load, load_fault, load_failed\n"
	".type tries_to_load, @function\n"
	"tries_to_load:\n"
	"load_fault: mov 1024(%rdi), %rax\n"
	"	ret\n"
	"load_failed: mov $-1, %rax\n"
	"	ret\n"
	".size tries_to_load, . - tries_to_load\n");

static void on_fault(int number, siginfo_t *info __attribute__((unused)), void *context)
{
	greg_t *place = &((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];

	if (*place == (greg_t)load_fault)
		*place = (greg_t)load_failed;
	else
		signal(number, SIG_DFL);
}

static long run_copy(function *start, const char *end, long n)
{
	void *copy = mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	memcpy(copy, (const void *)start, end - (const char *)start);
	return ((function *)copy)(n);
}

int main(int argc, char **argv __attribute__((unused)))
{
	const struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};

	sigaction(SIGSEGV, &action, NULL);
	printf("%ld\n", tries_to_load(NULL));
	consume = ignore;
	for (long n = argc - 1; n < 5; n++) {
		printf("%ld %ld %ld %ld %ld %p\n", reads_at_once(n), reads_by_frame(n),
		       reads_in_a_case(n) + reads_in_an_early_case(n), reads_with_aligned_stack(n),
		       jumps_to_a_reader(n), jumps_to_libc(n));
		printf("%ld %ld %ld %ld\n", reads_by_variable(n), lends_its_frame(n),
		       has_its_frame_fetched(n), jumps_through_a_pointer(n));
		printf("%ld %ld %ld %ld %ld\n", calls_a_reader(n), aligns_its_stack(n), fences(n),
		       takes_many(7, n, n, n, n, n, n, n), jumps_to_plain_libc(n));
		printf("%ld %ld\n", run_copy(roomy, roomy_end, n), run_copy(tiny, tiny_end, n));
	}
	return 0;
}
