/* Calls a service from three kinds of code. The service finds out where its caller returns to. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

typedef const char *service_function(const char *caller, const uintptr_t *stack);
typedef const char *gate_function(const char *caller, service_function *service);

gate_function precompiled;
extern const char precompiled_end[];

/* It has no unwind table, and tells the service where its stack ends, as a runtime does. */
__asm__(".text\n"
	"precompiled:\n"
	"	push %rbx\n"
	"	mov %rsi, %rax\n"
	"	mov %rsp, %rsi\n"
	"	call *%rax\n"
	"	pop %rbx\n"
	"	ret\n"
	"precompiled_end:\n"
	"	.fill 200, 1, 0xcc\n");

static const char *gate_start;

__attribute__((noinline)) const char *service(const char *caller, const uintptr_t *stack)
{
	if (stack && stack[-1] - (uintptr_t)gate_start < 16)
		printf("%s: own address\n", caller);
	return caller;
}

int main(void)
{
	service_function *volatile call = service;
	char *generated = mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC,
			       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	call("compiled", NULL);
	gate_start = (const char *)precompiled;
	precompiled("precompiled", service);
	memcpy(generated, gate_start, precompiled_end - gate_start);
	gate_start = generated;
	((gate_function *)generated)("generated", service);
	return 0;
}
